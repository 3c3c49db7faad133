/* Reference: clang only. */
#include "check.h"

#define WIDTH(N)                                                                         \
  typedef _BitInt(N) s##N;                                                               \
  typedef unsigned _BitInt(N) u##N;                                                      \
  static s##N stored##N[3] = {-2, 1, 0};                                                 \
  NOINLINE s##N operators##N(s##N a, u##N y) {                                           \
    u##N x = a, wrapped;                                                                 \
    s##N b = y, checked;                                                                 \
    int count = (uint64_t)y % N;                                                         \
    mix(x + y), mix(x - y), mix(x * y >> (N / 2)), mix(~x), mix(x << count);             \
    mix(x >> count), mix(a >> count), mix(a < b), mix(x < y), mix((int64_t)((double)a / 0x1p70)); \
    if (y != 0) mix(x / y), mix(x % y);                                                  \
    if (b != 0 && b != -1) mix(a / b), mix(a % b);                                       \
    mix(__builtin_add_overflow(a, b, &checked)), mix(checked);                           \
    mix(__builtin_mul_overflow(x, y, &wrapped)), mix(wrapped);                           \
    mix(__builtin_popcountg(x)), mix(__builtin_clzg(x, N)), mix(__builtin_ctzg(x, N));   \
    stored##N[count % 3] = a;                                                            \
    return stored##N[1];                                                                 \
  }                                                                                      \
  static void width##N(void) {                                                           \
    for (int i = 0; i < COUNT(EDGES); i++)                                               \
      for (int j = 0; j < COUNT(EDGES); j++)                                             \
        mix(operators##N((int64_t)EDGES[i], (unsigned __int128)EDGES[j] * EDGES[j] + i)); \
    report("width " #N);                                                                 \
  }
WIDTH(2) WIDTH(7) WIDTH(13) WIDTH(24) WIDTH(33) WIDTH(63) WIDTH(65) WIDTH(100) WIDTH(128)

int main(void) {
  width2(), width7(), width13(), width24(), width33(), width63(), width65(), width100(), width128();
}
