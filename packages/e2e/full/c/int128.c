#include "check.h"

typedef __int128 s128;
typedef unsigned __int128 u128;

static s128 table[] = {-1, (s128)1 << 100, 5};

static void mix128(u128 value) { mix(value), mix(value >> 64); }

NOINLINE static void operators(s128 a, s128 b) {
  u128 x = a, y = b;
  s128 result;
  int count = y & 127;
  mix128(x + y), mix128(x - y), mix128(x * y), mix128(-x), mix128(x & ~y), mix128(x ^ y);
  mix128(x << count), mix128(x >> count), mix128(a >> count), mix128(x << 64), mix128(a >> 70), mix128(x >> 3);
  if (y != 0) mix128(x / y), mix128(x % y);
  if (b != 0 && b != -1) mix128(a / b), mix128(a % b);
  mix(a < b), mix(a >= b), mix(x > y), mix(x <= y), mix(a == b), mix128(a < b ? a : b);
  mix(__builtin_add_overflow(a, b, &result)), mix128(result);
  mix(__builtin_sub_overflow(a, b, &result)), mix128(result);
  mix(__builtin_mul_overflow(a, b, &result)), mix128(result);
  mix128((u128)(uint64_t)x * (uint64_t)y), mix128((s128)(int64_t)a * (int64_t)b);
  mix128((s128)((double)a / 4)), mix128((u128)((float)(x >> 1)));
}

NOINLINE static int classify(s128 value) {
  switch (value) {
    case 0: return 10;
    case -1: return 11;
    case (s128)1 << 100: return 12;
    case 5: return 13;
    default: return 14;
  }
}

int main(void) {
  for (int i = 0; i < COUNT(EDGES); i++) {
    for (int j = 0; j < COUNT(EDGES); j++) {
      operators((u128)EDGES[i] << 64 | EDGES[j], (int64_t)EDGES[j]);
      operators(EDGES[i], (u128)EDGES[j] << 64 | EDGES[i]);
    }
  }
  report("operators");
  for (int i = 0; i < 3; i++) printf("%d %d\n", classify(OPAQUE(table[i])), classify(OPAQUE(table[i] + 1)));
}
