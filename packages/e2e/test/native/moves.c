#include "check.h"

int lost_copy(int), same_value(int);
void cycles(int, char *);
long reverse_subtract(long, long, void *), rotate_arguments(void *, long, long, long, long, long);

static long four(long a, long b, long c, long d) { return ((a * 10 + b) * 10 + c) * 10 + d; }
static long six(long a, long b, long c, long d, long e, long f) { return (four(a, b, c, d) * 10 + e) * 10 + f; }

void checks(void) {
  CHECK(lost_copy(0) == 0 && lost_copy(5) == 5);
  for (int rounds = 0; rounds < 7; rounds++) {
    char got[4], wanted[] = {1 + rounds % 3, 1 + (rounds + 2) % 3, 4 + rounds % 2, 6 + rounds % 2};
    cycles(rounds, got);
    CHECK(memcmp(got, wanted, 4) == 0);
  }
  CHECK(reverse_subtract(2, 7, four) == 5557);
  CHECK(rotate_arguments(six, 1, 2, 3, 4, 5) == 514239);
  for (int x = 1; x < 20; x++) CHECK(same_value(x) == 1 + (x << x) % 7);
}
