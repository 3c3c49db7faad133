// `overruns KIND N` writes N bytes to a buffer of 24 on the stack. Only the protector's check calls the handler.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

#ifdef _WIN32
unsigned long long __stack_chk_guard = 0x5a17c0de1234ab00;
#endif

void __stack_chk_fail(void) {
  printf("caught");
  fflush(stdout);
  _Exit(0);
}

NOINLINE static void fill(volatile char *buffer, int count) {
  for (int index = 0; index < count; index++) buffer[index] = 'a';
}

NOINLINE static int array(int count) {
  volatile int before = 1;
  char buffer[24];
  volatile int after = 2;
  fill(buffer, count);
  // Scalars lie below the buffer, out of its way.
  if (before + after != 3) _Exit(1);
  return buffer[0];
}

static inline int helper(int count) {
  char buffer[24];
  fill(buffer, count);
  return buffer[0];
}

NOINLINE static int inlined(int count) { return helper(count); }

__attribute__((no_stack_protector)) NOINLINE static int unprotectedCaller(int count) { return helper(count); }

NOINLINE static int shared(int count) {
  { char first[20]; fill(first, 20); }
  { char second[24]; fill(second, count); return second[0]; }
}

NOINLINE static int variable(int count) {
  volatile int size = 24;
  char buffer[size];
  fill(buffer, count);
  // The array lies below the spills, so its own address may be gone by now.
  return 'a';
}

NOINLINE static int aligned(int count) {
  _Alignas(64) char buffer[24];
  fill(buffer, count);
  return buffer[0];
}

NOINLINE int identity(int value) { return value; }

NOINLINE static int tail(int count) {
  char buffer[24];
  fill(buffer, count);
  __attribute__((musttail)) return identity(buffer[0]);
}

int main(int argc, char **argv) {
  int (*const kinds[])(int) = {array, inlined, unprotectedCaller, shared, variable, aligned, tail};
  printf("%c", kinds[atoi(argv[1])](atoi(argv[2])));
}
