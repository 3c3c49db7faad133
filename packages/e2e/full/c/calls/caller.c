#include <string.h>
#include "interface.h"

static int next = 1;

#define F(field) s.field = next++ % 100;
#define MAKE(Name, members, fields) \
  static Name make##Name(void) {    \
    Name s;                         \
    memset(&s, 0, sizeof s);        \
    fields return s;                \
  }
STRUCTS(MAKE)

/* Each result is passed on, and so printed by the next callee. */
#define CALL(Name, members, fields) {                                   \
    Name a = make##Name(), b = make##Name();                            \
    Name c = first##Name(a, -1, b);                                     \
    Name d = crowded##Name(1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 6, 7, c, 6, 8); \
    Name e = full##Name(1, 2, 3, 4, 5, 6, -7, 1, 2, 3, 4, 5, 6, 7, 8, d, 9); \
    variadic##Name(e, 0.5, 7, a, b, c, d, e, b, a, -2, 2.5);            \
  }

static double weigh(long a, long b, long c, long d, long e, long f, long g, double h) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + h / 4;
}

static long increment(long n) { return n + 1; }
static long nested(long n) { return keepsRegisters(increment, n) % 1000; }
static void showWide(__int128 n) { printf("%lx %lx\n", (long)(n >> 64), (long)n); }

int main(void) {
  STRUCTS(CALL)

  volatile long junk = 0x1234567890abcdef;
  long n = junk;
  printf("%ld\n", narrowArguments(n, n, n, n, n, n, n, n));
  printf("%d %d %d %d\n", narrowBool(n), narrowBool(-n), narrowChar(n), narrowShort(n));

  __int128 large = (__int128)n << 60 | 5;
  showWide(wide(-3, large, n));
  showWide(wideOnStack(1, 2, 3, 4, 5, 6, 7, large, 8));
  float complex z = complexes(1 + 2 * I, 30 + 40 * I);
  printf("%g %g\n", crealf(z), cimagf(z));

  formatted("id", 1, 2.5);
  formatted("idlsdddddddddiiiil", 1, 2.5, n, "text", 3.0f, 4., 5., 6., 7., 8., 9., 10., 11., (char)-1, 13, 14, 15, -n);
  void (*volatile indirect)(const char *, ...) = formatted;
  indirect("idd", 7, 8.5, 9.5);
  printf("%g %ld\n", callBack(weigh, 10), keepsRegisters(nested, 3));
}
