/* Each kernel is a whole program in one style of code. It prints a checksum, and runs for about a tenth of a second. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t seed = 88172645463325252u;

static inline uint32_t draw(void) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return seed >> 33;
}

/* A number that no compiler can know. */
static inline int hidden(int number) {
  volatile int copy = number;
  return copy;
}

static inline int report(uint64_t checksum) {
  printf("%llu\n", (unsigned long long)checksum);
  return 0;
}
