/* GNU vector types, as far as they pass in one register. */
#include "check.h"

typedef float Floats __attribute__((vector_size(16)));
typedef int Ints __attribute__((vector_size(16)));
typedef unsigned char Bytes __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));

static Ints primes = {2, 3, 5, 7};

NOINLINE Floats scale(Floats a, float by, Floats b) { return a * by - b; }
NOINLINE Ints larger(Ints a, Ints b) { Ints mask = a > b; return (a & mask) | (b & ~mask); }
NOINLINE Bytes reverse(Bytes b) { return __builtin_shufflevector(b, b, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0); }
NOINLINE Shorts bump(Shorts s, int lane) { s[lane] += 100; return s << 1; }

int main(void) {
  Floats f = scale(__builtin_convertvector(primes, Floats), OPAQUE(1.5f), (Floats){1, 2, 3, 4});
  Ints i = larger(primes, (Ints){OPAQUE(4), -4, 4, 9});
  Ints r = (Ints)reverse((Bytes)i);
  Shorts s = bump((Shorts){1, -2, 3, -4}, OPAQUE(2));
  for (int lane = 0; lane < 4; lane++) printf("%g %d %08x %d\n", f[lane], i[lane], r[lane], s[lane]);
}
