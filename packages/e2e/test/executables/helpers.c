// Compares rucc's runtime helpers, renamed to start with "our", with libgcc's.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef __int128 i128;
typedef unsigned __int128 u128;
#define f80 long double

static unsigned long state = 1, checks;

static unsigned long next(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

// Long runs of ones and zeros reach the corrections of division, and the ties of rounding.
static u128 integer(void) {
  u128 value = next() % 3 ? 0 : (u128)next() << 64 | next();
  for (int runs = next() % 6; runs > 0; runs--) value ^= ~(u128)0 << next() % 128;
  return next() % 2 ? value >> next() % 128 : value;
}

static f80 real(void) {
  static const f80 special[] = {0, 1, INFINITY, NAN, FLT_MAX, DBL_MAX, LDBL_MAX, FLT_MIN, DBL_MIN, 0.75};
  f80 value = next() % 2 ? special[next() % 10] : ldexpl(next(), next() % 20 - 70.0);
  return next() % 2 ? value : -value;
}

static int same(f80 a, f80 b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }
static int equal(u128 a, u128 b) { return a == b; }
static int both(f80 _Complex a, f80 _Complex b) { return same(__real__ a, __real__ b) && same(__imag__ a, __imag__ b); }

#define CHECK(agree, result, name, params, ...)                                      \
  do {                                                                               \
    result name params, our##name params;                                            \
    checks++;                                                                        \
    if (!agree(name(__VA_ARGS__), our##name(__VA_ARGS__))) {                         \
      printf("%s differs in round %d\n", #name, round);                              \
      return 0;                                                                      \
    }                                                                                \
  } while (0)

#define CHECK_FORMAT(F, m)                                                           \
  do {                                                                               \
    F x = ldexpl(a, -(int)(next() % 2 * (next() % 70))), y = next() % 2 ? x : -x;    \
    F p = real(), q = real(), r = real(), s = real();                                \
    int n = next() % 8 ? (int)(next() % 41) - 20 : (int)integer();                   \
    CHECK(same, F, __floatti##m##f, (i128), a);                                      \
    CHECK(same, F, __floatunti##m##f, (u128), a);                                    \
    if (x < 0x1p128L) CHECK(equal, u128, __fixuns##m##fti, (F), x);                  \
    if (y >= -0x1p127L && y < 0x1p127L) CHECK(equal, i128, __fix##m##fti, (F), y);   \
    CHECK(same, F, __powi##m##f2, (F, int), p, n);                                   \
    CHECK(both, F _Complex, __mul##m##c3, (F, F, F, F), p, q, r, s);                 \
  } while (0)

int main(void) {
  for (int round = 0; round < 200000; round++) {
    u128 a = integer(), b = integer();
    if (b != 0) {
      CHECK(equal, u128, __udivti3, (u128, u128), a, b);
      CHECK(equal, u128, __umodti3, (u128, u128), a, b);
      CHECK(equal, i128, __divti3, (i128, i128), a, b);
      CHECK(equal, i128, __modti3, (i128, i128), a, b);
    }
    CHECK(equal, int, __popcountdi2, (unsigned long), a);
    CHECK(equal, int, __popcountti2, (u128), a);
    CHECK_FORMAT(float, s);
    CHECK_FORMAT(double, d);
    CHECK_FORMAT(f80, x);
  }
  printf("%lu million agree\n", checks / 1000000);
}
