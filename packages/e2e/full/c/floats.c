#include <float.h>
#include <math.h>
#include "check.h"

static const volatile double VALUES[] = {
  0.0, -0.0, 0.5, -0.5, 1.0, 1.5, 2.5, -2.5, 0.1, 3.75, -1e9, 4294967295.0, 4503599627370497.0, 9223372036854775808.0,
  1.8e19, 1e-40, 5e-324, 1e300, INFINITY, -INFINITY, NAN,
};

static void mixFloat(double value) {
  uint64_t bits = 1;
  if (value == value) memcpy(&bits, &value, sizeof bits);
  mix(bits);
}

#define OPERATORS(name, F, suffix)                                                                         \
  NOINLINE static void name(F a, F b) {                                                                    \
    mixFloat(a + b), mixFloat(a - b), mixFloat(a * b), mixFloat(a / b), mixFloat(-a), mixFloat(a * b + a); \
    mix(a < b), mix(a <= b), mix(a > b), mix(a >= b), mix(a == b), mix(a != b), mix(!(a < b));             \
    mix(isunordered(a, b)), mix(islessgreater(a, b)), mixFloat(a < b ? a : b), mixFloat(a == b ? 1 : a);   \
    mix(!!isnan(a)), mix(!!isinf(a)), mix(!!isfinite(a)), mix(!!isnormal(a)), mix(!!signbit(a));           \
    mix(fpclassify(a)), mixFloat(fabs##suffix(a)), mixFloat(copysign##suffix(a, b));                       \
    mixFloat(floor##suffix(a)), mixFloat(ceil##suffix(a)), mixFloat(trunc##suffix(a));                     \
    mixFloat(rint##suffix(a)), mixFloat(nearbyint##suffix(a)), mixFloat(round##suffix(a));                 \
    mixFloat(sqrt##suffix(a)), mixFloat(fmod##suffix(a, b)), mixFloat(fma##suffix(a, b, a));               \
    if (a != b) mixFloat(fmin##suffix(a, b)), mixFloat(fmax##suffix(a, b));                                \
    if (a > -100 && a < 100) mix((int8_t)a), mix((int16_t)a), mix(lround##suffix(a)), mix(lrint##suffix(a)); \
    if (a > -2e9 && a < 2e9) mix((int32_t)a);                                                              \
    if (a > -1 && a < 4294967296.0) mix((uint32_t)a);                                                      \
    if (a > -9e18 && a < 9e18) mix((int64_t)a);                                                            \
    if (a > -1 && a < 1.84e19) mix((uint64_t)a);                                                           \
  }
OPERATORS(floats, float, f)
OPERATORS(doubles, double, )

int main(void) {
  for (int i = 0; i < COUNT(VALUES); i++)
    for (int j = 0; j < COUNT(VALUES); j++) floats(VALUES[i], VALUES[j]);
  report("float");
  for (int i = 0; i < COUNT(VALUES); i++)
    for (int j = 0; j < COUNT(VALUES); j++) doubles(VALUES[i], VALUES[j]);
  report("double");
  for (int i = 0; i < COUNT(EDGES); i++) {
    uint64_t n = EDGES[i];
    mixFloat(n), mixFloat((float)n), mixFloat((int64_t)n), mixFloat((float)(int64_t)n), mixFloat((uint32_t)n);
    mixFloat((float)(uint32_t)n), mixFloat((int32_t)n), mixFloat((int8_t)n), mixFloat((uint16_t)n), mixFloat(n > 9);
  }
  report("conversions");

  double x = OPAQUE(0.7);
  int exponent;
  double fraction = frexp(x * 100, &exponent);
  printf("%.9f %.9f %.9f %.9f %.9f %.9f\n", sin(x), cos(x), tan(x), exp(x), log(x), pow(x, 2.5));
  printf("%.5f %.5f %.5f %.5f\n", exp2f(x), log2f(x), log10f(x), atan2f(x, 2));
  printf("%.9f %d %.9f %.9f %.9f\n", fraction, exponent, ldexp(x, OPAQUE(5)), pow(2, OPAQUE(3)), __builtin_powi(x, OPAQUE(4)));
}
