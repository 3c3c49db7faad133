#include <stdio.h>
#include <windows.h>

__declspec(dllimport) extern int level;
__declspec(dllimport) int next(void);
/* MinGW's runtime patches the pointer to one, and its linker makes a stub for the other. */
extern int unmarked[2];
int unmarkedFunction(void);
static _Thread_local int calls = 500;

int main(void) {
  HMODULE library = GetModuleHandleA("next.dll");
  level = 30;
  next();
  printf("%d %d %d %d ", next(), unmarked[1], unmarkedFunction(), ++calls);
  printf("%d %d\n", (void *)GetProcAddress(library, "next") == (void *)next, !GetProcAddress(library, "secret"));
}
