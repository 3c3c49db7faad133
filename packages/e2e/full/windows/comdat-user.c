#include <stdio.h>
#include <windows.h>

int one(void), two(void), three(void), pick(int);
extern int count, zeroed;

/* Returns its argument if the caller is pick, and has an unwind entry. */
int traced(int number) {
  DWORD64 base;
  RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry((DWORD64)__builtin_return_address(0), &base, NULL);
  return entry && base + entry->BeginAddress == (DWORD64)pick ? number : -1000;
}

int main(void) {
  int a = one(), b = two(), c = three();
  printf("%d %d %d %d %d\n", a, b, c, count, zeroed);
}
