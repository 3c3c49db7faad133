#include "check.h"

long lends_slot(long), passes_more(long), through_saved(void *, long, long, long, long, long);
unsigned extends_otherwise(int);

long depth_here(void) { return (long)__builtin_frame_address(0); }
int narrow(int x) { return (signed char)x; }
long sum7(long a, long b, long c, long d, long e, long f, long g) { return a + b + c + d + e + f + 100 * g; }
long digits(long a, long b, long c, long d, long e, long f) {
  return ((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f;
}

long read_slot(long *slot) {
  volatile long junk[32];
  for (int index = 0; index < 32; index++) junk[index] = -1;
  return *(volatile long *)slot;
}

void checks(void) {
  CHECK(lends_slot(42) == 42);
  CHECK(passes_more(1) == 721);
  CHECK(extends_otherwise(-2) == 254);
  CHECK(through_saved(digits, 1, 2, 3, 4, 5) == 543219);
}
