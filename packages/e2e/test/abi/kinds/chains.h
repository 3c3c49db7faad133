/* Chains of tail calls, each of which ends by noting how deep the stack is. */
#include "kinds.h"

extern void *bottom;

/* Checks something of `n` for a few calls and for very many, which must end at the same depth. */
#define AT_ANY_DEPTH(ok) \
  for (i64 n = 2, first = 0; n <= chain_length + 2; n += chain_length, first = (i64)bottom) { \
    CHECK(ok); \
    CHECK(first == 0 || first == (i64)bottom); \
  }
