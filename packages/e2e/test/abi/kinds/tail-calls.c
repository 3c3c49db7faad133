#include "chains.h"

void *bottom;
CC void at_bottom(void) { bottom = __builtin_dwarf_cfa(); }

CC i64 digits_of(i64 a, i64 b, i64 c, i64 d, i64 e, i64 f, i64 g, i64 h) {
  return ((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + h;
}

CC _Bool is_even(i64), is_odd(i64);

KIND("mutual recursion takes stack") {
  AT_ANY_DEPTH(WATCHED(is_even)(n));
  CHECK(is_odd(7) && !is_odd(8));
}

CC i64 rotates(i64, i64, i64, i64, i64, i64, i64, i64, i64);

static i64 permuted(i64 n) {
  i64 a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
  /* The order of any permutation of eight divides 840. */
  for (n = n / 2 % 840; n > 0; n--) {
    i64 old[] = {a, b, c, d, e, f, g, h};
    a = old[1], b = old[2], c = old[3], d = old[5], e = old[4], f = old[0], g = old[7], h = old[6];
  }
  return digits_of(a, b, c, d, e, f, g, h);
}

KIND("a tail call overwrites a stack argument that it has yet to read") {
  AT_ANY_DEPTH(WATCHED(rotates)(n, 1, 2, 3, 4, 5, 6, 7, 8) == permuted(n));
}

CC i64 indirect(i64, i64, i64, i64, i64, i64, void *, void *);
static CC i64 last_stop(i64 n, i64 sum) { return -sum; }

KIND("a tail call loses its indirect target") {
  AT_ANY_DEPTH(WATCHED(indirect)(n, 0, 1, 2, 3, 4, indirect, indirect) == n / 4 * 10 + 3);
  CHECK(indirect(9, 0, 1, 2, 3, 4, indirect, last_stop) == -3);
}

CC i64 heavy(i64, i64, double, i64, i64, i64, i64);

KIND("a tail call leaves an alloca or saved registers behind") { AT_ANY_DEPTH(WATCHED(heavy)(n, 1, 9, 2, 3, 4, 5) == 945123); }

struct small { int integer; float real; };
struct triple { i64 values[3]; };
#define SMALL(integer) ((struct small){integer, -1})

CC i64 small_structs(i64, struct small, struct small, struct small, struct small, struct small, struct small, struct small);

KIND("a tail call mixes up struct arguments") {
  AT_ANY_DEPTH(WATCHED(small_structs)(n, SMALL(0), SMALL(1), SMALL(2), SMALL(3), SMALL(4), SMALL(5), SMALL(6)) == n % 7 * 10 + (n + 6) % 7);
}

CC struct small in_registers(i64);
CC struct triple in_memory(i64);
CC __int128 wide(i64);

KIND("a tail call loses a struct or i128 result") {
  struct small small;
  AT_ANY_DEPTH((small = WATCHED(in_registers)(n), small.integer == 4 && small.real == 2));
  AT_ANY_DEPTH(WATCHED(in_memory)(n).values[2] == 42);
  AT_ANY_DEPTH(WATCHED(wide)(n) == ((__int128)4 << 64 | 2));
}
