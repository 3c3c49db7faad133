#include "check.h"

#define OVERFLOWS(T) {                                                \
    T result;                                                         \
    mix(__builtin_add_overflow((T)a, (T)b, &result)), mix(result);    \
    mix(__builtin_sub_overflow((T)a, (T)b, &result)), mix(result);    \
    mix(__builtin_mul_overflow((T)a, (T)b, &result)), mix(result);    \
    mix(__builtin_mul_overflow((int64_t)a, b, &result)), mix(result); \
    mix(__builtin_add_overflow((int32_t)a, (uint32_t)b, &result)), mix(result); \
  }

NOINLINE static void overflows(uint64_t a, uint64_t b) {
  OVERFLOWS(int8_t) OVERFLOWS(uint8_t) OVERFLOWS(int16_t) OVERFLOWS(uint16_t)
  OVERFLOWS(int32_t) OVERFLOWS(uint32_t) OVERFLOWS(int64_t) OVERFLOWS(uint64_t)
}

NOINLINE static void bits(uint64_t n) {
  if ((uint32_t)n != 0) mix(__builtin_clz(n)), mix(__builtin_ctz(n));
  mix(n == 0 ? 64 : __builtin_clzll(n)), mix(n == 0 ? 64 : __builtin_ctzll(n));
  mix(__builtin_popcount(n)), mix(__builtin_popcountll(n)), mix(__builtin_parityll(n)), mix(__builtin_ffs(n));
  mix(__builtin_clrsbll(n)), mix(__builtin_bswap16(n)), mix(__builtin_bswap32(n)), mix(__builtin_bswap64(n));
  unsigned reversed = 0;
  for (int bit = 0; bit < 11; bit++) reversed |= (n >> bit & 1) << (10 - bit);
  mix(reversed), mix(n << 13 | EDGES[n % 8] >> 51);
}

#define COPIES(size) \
  memset(buffer + 1, size, size), memcpy(buffer + 300, buffer + 3, size), memmove(buffer + 2, buffer, size); \
  for (int i = 0; i < COUNT(buffer); i++) mix(buffer[i]), buffer[i] += i;

NOINLINE static int hasFrame(void) { return __builtin_frame_address(0) != NULL && __builtin_return_address(0) != NULL; }

int main(void) {
  for (int i = 0; i < COUNT(EDGES); i++)
    for (int j = 0; j < COUNT(EDGES); j++) overflows(EDGES[i], EDGES[j]);
  report("overflows");
  for (int i = 0; i < COUNT(EDGES); i++) bits(EDGES[i]);
  report("bits");

  unsigned char buffer[600] = {1, 2, 3};
  int variable = OPAQUE(77);
  COPIES(1) COPIES(3) COPIES(8) COPIES(15) COPIES(16) COPIES(33) COPIES(64) COPIES(257) COPIES(variable)
  report("copies");

  char *aligned = __builtin_assume_aligned(malloc(64), 16);
  __builtin_prefetch(aligned);
  long hidden = 42;
  double alsoHidden = 2.5;
  __asm__ volatile("" : "+r"(hidden), "+x"(alsoHidden) : "r"(aligned) : "memory");
  __asm__ volatile("" : "+m"(hidden));
  __asm__ volatile("" : "+g"(variable));
  if (__builtin_expect(variable != 77, 0)) __builtin_trap();
  if (hidden < 0) __builtin_unreachable();
  printf("%ld %g %d %d %d\n", hidden, alsoHidden, hasFrame(), __builtin_constant_p(OPAQUE(1)),
         __builtin_object_size(OPAQUE(aligned), 0) == (size_t)-1);
  free(aligned);
}
