#include "check.h"

struct Flags { unsigned a : 1; int b : 3; _Bool c : 1; unsigned : 0; int d : 17; unsigned long e : 40; long f : 23; };
struct __attribute__((packed)) Tight { char before; unsigned a : 3; int b : 21; char middle; long c : 39; char after; };
struct __attribute__((packed)) Wide { unsigned a : 5; unsigned long b : 62; long c : 33; char after; };
union View { struct { unsigned fraction : 23, exponent : 8, sign : 1; }; float value; };

static struct Flags flags = {1, -2, 1, -5000, 0x123456789a, -77};
static volatile struct Tight tight = {'<', 5, -99999, '|', -123456789012, '>'};
struct Wide wide = {17, 0x2aaaaaaaaaaaaaaa, -3, '!'};

NOINLINE static struct Flags step(struct Flags f, int n) {
  f.a ^= 1, f.b += n & 3, f.c = n, f.d -= n & 0xfff, f.e = f.e * 3ul + n, f.f = ~f.f;
  return f;
}

int main(void) {
  for (int i = 0; i < COUNT(EDGES); i++) {
    flags = step(flags, EDGES[i]);
    tight.a++, tight.b = EDGES[i], tight.c ^= EDGES[i];
    wide.a += 3, wide.b ^= EDGES[i], wide.c = EDGES[i] >> 3;
    printf("%u %d %d %d %lx %ld  ", flags.a, flags.b, flags.c, flags.d, (unsigned long)flags.e, (long)flags.f);
    printf("%c%u %d%c%ld%c  ", tight.before, tight.a, tight.b, tight.middle, (long)tight.c, tight.after);
    printf("%u %lx %ld%c\n", wide.a, (unsigned long)wide.b, (long)wide.c, wide.after);
  }
  union View view = {.value = OPAQUE(-6.5f)};
  view.exponent += 2;
  printf("%d %d %x %g\n", view.sign, view.exponent, view.fraction, view.value);
}
