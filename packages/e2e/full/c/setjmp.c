/* Values that are live across setjmp must survive its second return, however busy the code between is. */
#include <setjmp.h>
#include "check.h"

static jmp_buf outer;

NOINLINE static long descend(int depth, jmp_buf target, int code) {
  long a = OPAQUE(depth * 3L), b = OPAQUE(depth * 5L), c = OPAQUE(depth * 7L);
  if (depth == 0 && code >= 0) longjmp(target, code);
  return depth == 0 ? 0 : descend(depth - 1, target, code) * a + b * c;
}

#define EIGHT(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7)
#define KEEP(n) long kept##n = OPAQUE(seed + n); double real##n = OPAQUE(seed * 0.5 + n);
#define SHOW(n) printf("%ld %g ", kept##n, real##n);
#define BUSY(n) long busy##n = OPAQUE(seed * 1000 + n); mix(descend(2, outer, -1));
#define USE(n) mix(busy##n);

NOINLINE static void pressure(long seed) {
  EIGHT(KEEP)
  if (setjmp(outer) != 0) {
    EIGHT(SHOW)
    report("returned");
    return;
  }
  EIGHT(BUSY)
  EIGHT(USE)
  descend(4, outer, 1);
}

int main(void) {
  pressure(OPAQUE(40));
  volatile int visits = 0;
  sigjmp_buf inner;
  switch (sigsetjmp(inner, 0)) {
    case 0: puts("first"); break;
    case 1: puts("zero becomes one"); break;
    default: printf("visit %d\n", visits);
  }
  if (visits < 4) siglongjmp(inner, visits++);
}
