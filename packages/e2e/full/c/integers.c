/* Every operator at every standard width, on values at the edges, with variable and constant operands. */
#include "check.h"

#define OPERATORS(name, S, U)                                                                   \
  NOINLINE static void name(S a, S b) {                                                         \
    U x = a, y = b;                                                                             \
    int count = y % (sizeof(S) * 8);                                                            \
    mix((U)(x + y)), mix((U)(x - y)), mix((U)(1u * x * y)), mix(x & y), mix(x | y), mix(x ^ y); \
    mix((U)~x), mix((U)-x), mix(!x), mix((U)(1u * x << count)), mix(x >> count), mix(a >> count); \
    if (y != 0) mix(x / y), mix(x % y);                                                         \
    if (b != 0 && b != -1) mix(a / b), mix(a % b);                                              \
    mix(a / 7), mix(a % 7), mix(a / -8), mix(a % 16), mix(x / 10), mix(x % 10), mix(x / 64);    \
    mix(a < b), mix(a <= b), mix(a > b), mix(a >= b), mix(a == b), mix(x < y), mix(x >= y);     \
    mix(a < b ? a : b), mix(x > y ? x : y), mix(a < 0 ? (U)-x : x), mix((a > b) - (a < b));     \
    mix(x > y ? x - y : 0), mix((U)(x + y) < x ? (U)-1 : (U)(x + y));                           \
    mix((U)(1u * x << count | x >> (-count & (sizeof(S) * 8 - 1))));                            \
  }
OPERATORS(bytes, int8_t, uint8_t)
OPERATORS(shorts, int16_t, uint16_t)
OPERATORS(ints, int32_t, uint32_t)
OPERATORS(longs, int64_t, uint64_t)

#define FOR_ALL(name)                                                  \
  for (int i = 0; i < COUNT(EDGES); i++)                               \
    for (int j = 0; j < COUNT(EDGES); j++) name(EDGES[i], EDGES[j]);   \
  report(#name)

/* At -O2 this sum becomes a closed form in i33 or i65. */
NOINLINE static void series(uint16_t n, uint8_t m) {
  unsigned small = 0;
  uint64_t large = 0;
  for (unsigned i = 0; i < n; i++) small += i * i;
  for (uint64_t i = 0; i < (uint64_t)n + m; i++) large += i * i * i;
  mix(small), mix(large);
}

int main(void) {
  FOR_ALL(bytes);
  FOR_ALL(shorts);
  FOR_ALL(ints);
  FOR_ALL(longs);
  FOR_ALL(series);
}
