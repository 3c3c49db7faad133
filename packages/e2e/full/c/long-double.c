#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include "check.h"

typedef long double Real;
typedef long double complex Complex;

static const volatile Real VALUES[] = {
  0.0L, -0.0L, 0.5L, -0.5L, 1.0L, 1.5L, 2.5L, -2.5L, 0.1L, -1e9L, 4294967295.5L, 0x1p63L - 0.5L, 0x1p63L, 0x1p64L - 1,
  1e30L, 1 + LDBL_EPSILON, 1e-310L, LDBL_MIN, LDBL_TRUE_MIN, -LDBL_MIN / 3, LDBL_MAX, INFINITY, -INFINITY, NAN,
};

static void mixReal(Real value) {
  uint64_t bits[2] = { 1, 0 };
  if (value == value) memcpy(bits, &value, 10);
  mix(bits[0]), mix(bits[1]);
}

static void mixQuad(__float128 value) {
  uint64_t bits[2] = { 1, 0 };
  if (value == value) memcpy(bits, &value, 16);
  mix(bits[0]), mix(bits[1]);
}

static void mixWide(unsigned __int128 value) { mix(value), mix(value >> 64); }

NOINLINE static void arithmetic(Real a, Real b) {
  mixReal(a + b), mixReal(a - b), mixReal(a * b), mixReal(a / b), mixReal(-a), mixReal(a * b + a), mixReal(a * 0.1L);
  mix(a < b), mix(a <= b), mix(a > b), mix(a >= b), mix(a == b), mix(a != b), mix(!(a < b));
  mix(isunordered(a, b)), mix(islessgreater(a, b)), mixReal(a < b ? a : b), mixReal(a == b ? 1 : a);
}

NOINLINE static void classes(Real a, Real b) {
  mix(!!isnan(a)), mix(!!isinf(a)), mix(!!isfinite(a)), mix(!!isnormal(a)), mix(!!signbit(a)), mix(fpclassify(a));
  mix(fpclassify(a) == FP_SUBNORMAL), mix(isfinite(a) && signbit(a)), mix(isinf(b) || b == 0);
  mixReal(fabsl(a)), mixReal(copysignl(a, b));
}

NOINLINE static void library(Real a, Real b) {
  mixReal(floorl(a)), mixReal(ceill(a)), mixReal(truncl(a)), mixReal(rintl(a)), mixReal(nearbyintl(a));
  mixReal(roundl(a)), mixReal(sqrtl(a)), mixReal(fmodl(a, b)), mixReal(fmal(a, b, a)), mixReal(ldexpl(a, OPAQUE(70)));
  mixReal(sinl(a)), mixReal(exp2l(a)), mixReal(logl(a)), mixReal(powl(a, b)), mixReal(__builtin_powil(a, OPAQUE(3)));
  if (a != b) mixReal(fminl(a, b)), mixReal(fmaxl(a, b));
  int exponent;
  if (isfinite(a)) mixReal(frexpl(a, &exponent)), mix(exponent);
  if (fabsl(a) < 1e18L) mix(lroundl(a)), mix(llrintl(a));
}

NOINLINE static void conversions(Real a, Real b) {
  mixReal((float)a), mixReal((double)b);
  if (a > -100 && a < 100) mix((int8_t)a), mix((int16_t)a), mix((_Bool)a);
  if (a > -2e9 && a < 2e9) mix((int32_t)a);
  if (a > -1 && a < 0x1p32) mix((uint32_t)a);
  if (a >= -0x1p63 && a < 0x1p63) mix((int64_t)a);
  if (a > -1 && a < 0x1p64) mix((uint64_t)a);
  if (a > -1e38 && a < 1e38) mixWide((__int128)a), mixWide((unsigned __int128)fabsl(a));
}

NOINLINE static void quads(Real x, Real y) {
  __float128 a = x, b = (__float128)y / 3;
  mixQuad(a + b), mixQuad(a - b), mixQuad(a * b), mixQuad(a / b), mixQuad(-a), mixQuad(a < b ? a : 0.1Q);
  mix(a <= b), mix(a == b), mix(!(a > b)), mix(__builtin_isunordered(a, b)), mix(!!__builtin_isinf(b));
  mix(!!__builtin_isnormal(b)), mixQuad(__builtin_fabsf128(b)), mixQuad(__builtin_copysignf128(a, b));
  mixReal(b), mixReal((double)b), mixReal((float)b);
  if (b > -1e18 && b < 1e18) mix((int64_t)b), mixWide((__int128)b);
}

NOINLINE static Complex turn(Complex z, Complex by) { return z * by; }

NOINLINE static void complexes(Real a, Real b) {
  Complex z = turn(__builtin_complex(a, b), __builtin_complex(OPAQUE(0.6L), OPAQUE(0.8L)));
  Complex root = csqrtl(z);
  mixReal(creall(z)), mixReal(cimagl(z)), mixReal(creall(root)), mixReal(cimagl(root)), mixReal(cabsl(z));
}

typedef struct { Real only; } Wrapped;
typedef struct { char tag; Real parts[2]; } Large;

NOINLINE Wrapped wrap(int before, Real value, double after) { return (Wrapped){ before + value * after }; }
NOINLINE Large swap(Large large, Wrapped more) { return (Large){ 'x', { large.parts[1], large.parts[0] + more.only } }; }

NOINLINE static Real total(int count, ...) {
  va_list list;
  va_start(list, count);
  Real sum = 0;
  while (count-- > 0) {
    sum = sum * va_arg(list, int);
    sum += va_arg(list, Real);
    sum -= va_arg(list, double);
  }
  va_end(list);
  return sum;
}

NOINLINE static void calls(Real a, Real b) {
  Large large = swap((Large){ 'y', { a, b } }, wrap(3, a, 0.25));
  mixReal(large.parts[0]), mixReal(large.parts[1]), mixReal(total(3, 2, a, 0.5, 3, b, 1.5, 5, 0.1L, 2.5));
  // More unused results than the x87 has registers.
  for (int index = 0; index < 9; index++) OPAQUE(&total)(0);
}

int main(void) {
  static const struct { const char *name; void (*run)(Real, Real); } GROUPS[] = {
    { "arithmetic", arithmetic }, { "classes", classes }, { "library", library }, { "conversions", conversions },
    { "quads", quads }, { "complexes", complexes }, { "calls", calls },
  };
  for (int group = 0; group < COUNT(GROUPS); group++) {
    for (int i = 0; i < COUNT(VALUES); i++) {
      for (int j = 0; j < COUNT(VALUES); j++) GROUPS[group].run(VALUES[i], VALUES[j]);
    }
    report(GROUPS[group].name);
  }

  for (int i = 0; i < COUNT(EDGES); i++) {
    uint64_t edge = EDGES[i];
    unsigned __int128 wide = (unsigned __int128)edge << 64 | EDGES[COUNT(EDGES) - 1 - i];
    mixReal((int8_t)edge), mixReal((uint16_t)edge), mixReal((int32_t)edge), mixReal((uint32_t)edge);
    mixReal((int64_t)edge), mixReal(edge), mixReal(wide), mixReal((__int128)wide), mixQuad(edge), mixQuad(wide);
  }
  report("from integers");

  Real sum = 0, previous = 1;
  for (int n = 1; n < OPAQUE(1000); n++) {
    Real next = sum + previous / n;
    previous = n % 2 ? -previous : sum, sum = next;
  }
  printf("%.21Lg %La\n", sum, strtold("0.3", NULL) * previous);
}
