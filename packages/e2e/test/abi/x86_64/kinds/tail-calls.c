#include "../../kinds/chains.h"

struct triple { i64 values[3]; };
struct large { _Alignas(16) i64 values[50]; };

__attribute__((sysv_abi)) i64 copies(i64, struct triple, struct triple, long double, long double, struct large);

KIND("a tail call mixes up memory arguments, or loses an f80 result") {
#if !(defined _WIN32 && defined __clang__) /* There clang gives a sysv_abi function its structs as Win64 would. */
  struct triple a = {{1, 2, 3}}, b = {{4, 5, 6}};
  struct large large = {.values[49] = 9};
  AT_ANY_DEPTH(copies(n, a, b, 7, 8, large) == 16789);
  CHECK(copies(1, a, b, 7, 8, large) == 43879);
#endif
#ifdef WIN64_CC /* Written out, since clang has this right only on Windows. */
  CC long double *extended(long double *, i64);
  long double result;
  AT_ANY_DEPTH(*extended(&result, n) == INT64_MAX);
#else
  CC long double extended(i64);
  AT_ANY_DEPTH(extended(n) == INT64_MAX);
#endif
}
