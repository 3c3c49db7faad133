#include "check.h"

NOINLINE static long run(const unsigned char *code) {
  static void *const handlers[] = {&&push, &&add, &&multiply, &&loop, &&halt};
  long stack[8], *top = stack, rounds = 5;
  const unsigned char *next = code;
  goto *handlers[*next++];
push: *top++ = *next++; goto *handlers[*next++];
add: top--, top[-1] += *top; goto *handlers[*next++];
multiply: top--, top[-1] *= *top; goto *handlers[*next++];
loop: if (--rounds > 0) next = code + 2; goto *handlers[*next++];
halt: return top[-1];
}

NOINLINE static int relative(int which) {
  static const int distances[] = {&&first - &&first, &&second - &&first, &&third - &&first};
  int total = 0;
  goto *(&&first + distances[which]);
first: total += 1;
second: total += 10;
third: return total + 100;
}

NOINLINE static int resume(void **state) {
  if (*state != NULL) goto **state;
  *state = &&again;
  return 1;
again:
  *state = OPAQUE(1) ? &&done : &&again;
  return 2;
done:
  return 3;
}

int main(void) {
  printf("%ld\n", run((const unsigned char[]){0, 1, 0, 3, 2, 0, 4, 1, 3, 4}));
  void *state = NULL;
  for (int i = 0; i < 3; i++) printf("%d %d\n", relative(OPAQUE(i)), resume(&state));
}
