/* A longjmp unwinds until it meets the frame that setjmp was told of. */
#include <setjmp.h>
#include <stdio.h>

static jmp_buf landing;
static volatile double real = 1.5;

static __attribute__((noinline)) double dive(int depth) {
  volatile char array[depth * 2000 + 1];
  double kept = real;
  array[0] = 1;
  if (depth == 0) longjmp(landing, 7);
  return dive(depth - 1) * kept + array[0];
}

#define CATCHER(name, size)                            \
  static __attribute__((noinline)) int name(int n) {   \
    volatile char array[size];                         \
    array[0] = n;                                      \
    if (setjmp(landing) == 0) return dive(5);          \
    return array[0];                                   \
  }
CATCHER(small, 1)
CATCHER(large, 100000)
CATCHER(dynamic, n * 5000)

int main(void) {
  double kept = real;
  int sum = small(1) + large(2) + dynamic(3);
  printf("%d %g\n", sum, kept);
}
