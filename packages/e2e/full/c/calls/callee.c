#include "interface.h"

#define F(field) printf(" %g", (double)s.field), s.field += 1;
#define DEFINE(Name, members, fields)                                                                           \
  static Name show##Name(Name s) {                                                                              \
    fields return s;                                                                                            \
  }                                                                                                             \
  Name first##Name(Name s, int after, Name t) {                                                                 \
    printf(#Name " %d", after), show##Name(t);                                                                  \
    return show##Name(s);                                                                                       \
  }                                                                                                             \
  Name crowded##Name(long a, long b, long c, long d, long e, double p, double q, double r, double t, double u,  \
                     double v, double w, Name s, long f, double x) {                                            \
    printf(" crowded %ld %ld %ld %ld %ld %ld %g %g %g %g %g %g %g %g", a, b, c, d, e, f, p, q, r, t, u, v, w, x); \
    return show##Name(s);                                                                                       \
  }                                                                                                             \
  Name full##Name(long a, long b, long c, long d, long e, long f, char g, double p, double q, double r,         \
                  double t, double u, double v, double w, double x, Name s, float y) {                          \
    printf(" full %ld %ld %d %g %g %g", a + b + c + d + e, f, g, p + q + r + t + u + v + w, x, y);              \
    return show##Name(s);                                                                                       \
  }                                                                                                             \
  void variadic##Name(Name named, double real, int count, ...) {                                                \
    va_list list;                                                                                               \
    va_start(list, count);                                                                                      \
    printf(" variadic %g", real), show##Name(named);                                                            \
    while (count-- > 0) show##Name(va_arg(list, Name));                                                         \
    printf(" %d", va_arg(list, int));                                                                           \
    printf(" %g\n", va_arg(list, double));                                                                      \
    va_end(list);                                                                                               \
  }
STRUCTS(DEFINE)

long narrowArguments(_Bool a, signed char b, unsigned char c, short d, unsigned short e, int f, signed char g,
                     unsigned short h) {
  printf("%d %d %d %d %d %ld %d %d\n", a, b, c, d, e, (long)f, g, h);
  return (long)a + b + c + d + e + f + g + h;
}

/* gcc returns these with the rest of the argument still above them. */
_Bool narrowBool(long n) { return n > 1000; }
signed char narrowChar(long n) { return n; }
unsigned short narrowShort(long n) { return n; }

__int128 wide(int a, __int128 b, __int128 c) { return a + b * 3 - c; }

__int128 wideOnStack(long a, long b, long c, long d, long e, long f, long g, __int128 h, long i) {
  return h * 5 + a + b + c + d + e + f + g * 100 + i * 1000;
}

float complex complexes(float complex a, double complex b) { return a + 2 * b; }

static void walk(const char *kinds, va_list list) {
  for (; *kinds != 0; kinds++) {
    if (*kinds == 'i') printf("%d ", va_arg(list, int));
    else if (*kinds == 'l') printf("%ld ", va_arg(list, long));
    else if (*kinds == 's') printf("%s ", va_arg(list, char *));
    else printf("%g ", va_arg(list, double));
  }
}

void formatted(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  walk(kinds, list);
  vprintf("| %d %g\n", copy);
  va_end(copy);
  va_end(list);
}

/* The target arrives in the register that its first argument needs. */
double callBack(double (*callback)(long, long, long, long, long, long, long, double), long seed) {
  return callback(seed + 1, seed, seed + 2, seed + 3, seed + 4, seed + 5, seed + 6, seed) + 1;
}

long keepsRegisters(long (*callback)(long), long seed) {
  long a = callback(seed), b = callback(a), c = callback(b), d = callback(c), e = callback(d), f = callback(e);
  return callback(f) + a * 2 + b * 3 + c * 5 + d * 7 + e * 11 + f * 13;
}
