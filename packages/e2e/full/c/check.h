/* Hides values from the optimiser, so that -O2 leaves the operations under test in the program. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define OPAQUE(value) ({ volatile __typeof__(value) opaque_ = (value); opaque_; })

static uint64_t digest = 1;

static inline void mix(uint64_t value) { digest = (digest ^ value ^ digest >> 29) * 0x9e3779b97f4a7c15u; }

/* Prints and resets the digest of the values mixed so far. */
static inline void report(const char *name) {
  printf("%s %016llx\n", name, (unsigned long long)digest);
  digest = 1;
}

static const volatile uint64_t EDGES[] = {
  0, 1, 2, 3, 7, 31, 100, 127, 128, 255, 256, 0x7fff, 0x8000, 0xffff, 0x12345678, 0x7fffffff, 0x80000000,
  0xffffffff, 0x100000000, 0x0020000000000001, 0x123456789abcdef0, 0x7fffffffffffffff, 0x8000000000000000,
  0x8000008000000001, 0xffffffff00000000, (uint64_t)-129, (uint64_t)-7, (uint64_t)-2, (uint64_t)-1,
};
