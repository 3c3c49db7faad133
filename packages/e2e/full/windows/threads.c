#include <stdio.h>
#include <windows.h>

static _Thread_local int counter = 100;
static _Thread_local char zeros[10000];
extern _Thread_local long long elsewhere[2];

static DWORD WINAPI work(void *rounds) {
  for (int round = 0; round < (INT_PTR)rounds; round++) counter++, zeros[9999]++, elsewhere[1] += 1000, Sleep(1);
  return counter + zeros[9999] + elsewhere[1];
}

int main(void) {
  HANDLE threads[3];
  for (INT_PTR index = 0; index < 3; index++) threads[index] = CreateThread(0, 0, work, (void *)(index + 1), 0, 0);
  WaitForMultipleObjects(3, threads, TRUE, INFINITE);
  for (int index = 0; index < 3; index++) {
    DWORD result;
    GetExitCodeThread(threads[index], &result);
    printf("%lu ", result);
  }
  printf("%lu\n", work(0));
}
