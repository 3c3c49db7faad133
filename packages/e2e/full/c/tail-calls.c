/* Each chain is far longer than a stack could be. */
#include "check.h"

#define TAIL __attribute__((musttail)) return
#define STEPS 3000000

static _Bool isOdd(long n);
static _Bool isEven(long n) { if (n == 0) return 1; TAIL isOdd(n - 1); }
static _Bool isOdd(long n) { if (n == 0) return 0; TAIL isEven(n - 1); }

typedef struct { float x, y, z; } Small;
typedef struct { long parts[5]; } Large;

#define CHAIN(Result, name, ...)                                                                               \
  static Result name(long n, long a, long b, long c, long d, long e, long f, long g, double x) {              \
    if (n == 0) return (Result){ __VA_ARGS__ };                                                                \
    TAIL OPAQUE(&name)(n - 1, g, a, b, c, d, e, f + n % 3, x + 0.5);                                           \
  }

CHAIN(Small, small, a, g, x)
CHAIN(Large, large, { a, c, e, f, g })
CHAIN(long double, real, x / g)

int main(void) {
  printf("%d %d\n", isEven(OPAQUE(STEPS)), isOdd(OPAQUE(STEPS)));
  Small s = small(STEPS, 1, 2, 3, 4, 5, 6, 7, 0);
  Large l = large(STEPS, 1, 2, 3, 4, 5, 6, 7, 0);
  printf("%f %f %f\n", s.x, s.y, s.z);
  printf("%ld %ld %ld %La\n", l.parts[0], l.parts[3], l.parts[4], real(STEPS, 1, 2, 3, 4, 5, 6, 7, 0));
}
