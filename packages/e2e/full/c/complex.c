#include <complex.h>
#include "check.h"

static float complex roots[] = {1, I, -1, -I};

NOINLINE float complex rotate(float complex z, int turns) { return z * roots[turns & 3]; }
NOINLINE float complex pick(int first, float complex a, float complex b) { return first ? a : conjf(b); }
NOINLINE double complex divide(double complex a, float complex b) { return a / b; }

NOINLINE float complex iterate(float complex c, int steps) {
  float complex z = 0;
  while (steps-- > 0) z = z * z + c;
  return z;
}

static void show(double complex z) { printf("%.4f %+.4fi\n", creal(z), cimag(z)); }

int main(void) {
  float complex z = OPAQUE(0.25f) + OPAQUE(0.5f) * I;
  for (int turns = 0; turns < 4; turns++) show(pick(turns & 1, rotate(z, turns), z + 1));
  show(divide(3 - 4 * I, z));
  show(iterate(z, OPAQUE(9)));
  show(cexpf(z)), show(csqrt(z)), show(cabsf(z));
}
