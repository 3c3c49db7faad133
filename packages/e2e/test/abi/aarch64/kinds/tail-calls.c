#include "../../kinds/chains.h"

struct pair { i64 low, high; };
struct quads { long double values[4]; };
struct triple { i64 values[3]; };
#define QUADS(last) ((struct quads){.values[3] = last})

struct triple crowded(i64, i64, i64, i64, i64, i64, i64, struct pair, struct pair, void *, void *);

KIND("a tail call with every register taken loses x8, a struct on the stack, or its target there") {
  AT_ANY_DEPTH(WATCHED(crowded)(n, 1, 2, 3, 4, 5, 6, (struct pair){7, 0}, (struct pair){8, 0}, crowded, crowded).values[2] == 12345678);
  CHECK(crowded(1, 1, 2, 3, 4, 5, 6, (struct pair){7, 0}, (struct pair){8, 0}, crowded, crowded).values[2] == 21436587);
}

long double homogeneous(i64, struct quads, struct quads, struct quads, struct quads);

KIND("a tail call mixes up homogeneous aggregates, or loses an f128 result") {
  AT_ANY_DEPTH(WATCHED(homogeneous)(n, QUADS(1), QUADS(2), QUADS(3), QUADS(4)) == 3);
  CHECK(homogeneous(3, QUADS(1), QUADS(2), QUADS(3), QUADS(4)) == 4);
}
