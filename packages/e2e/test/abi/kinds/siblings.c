#include "kinds.h"

CC i64 lends_slot(i64), passes_more(i64), through_saved(void *, i64, i64, i64, i64, i64);
CC i64 lends_varargs(void *, VA_LIST *, ...);
CC unsigned extends_otherwise(int);

CC i64 depth_here(void) { return (i64)__builtin_frame_address(0); }
CC int narrow(int x) { return (signed char)x; }
CC i64 sum9(i64 a, i64 b, i64 c, i64 d, i64 e, i64 f, i64 g, i64 h, i64 i) { return a + b + c + d + e + f + g + h + 100 * i; }
CC i64 digits(i64 a, i64 b, i64 c, i64 d, i64 e, i64 f) {
  return ((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f;
}

CC i64 read_slot(i64 *slot) {
  volatile i64 junk[32];
  for (int index = 0; index < 32; index++) junk[index] = -1;
  return *(volatile i64 *)slot;
}

static CC i64 read_list(VA_LIST *list, i64 a, i64 b, i64 c) {
  /* Taking their addresses puts the parameters in the home area, or in the frame. */
  read_slot(hidden(&a)), read_slot(hidden(&b)), read_slot(hidden(&c));
  return VA_ARG(*list, i64);
}

KIND("a last call becomes a jump where it must not") {
  CHECK(lends_slot(42) == 42);
  CHECK(passes_more(1) == 936);
  CHECK(extends_otherwise(-2) == 254);
  CHECK(through_saved(digits, 1, 2, 3, 4, 5) == 543219);
  VA_LIST list;
  CHECK(lends_varargs(read_list, &list, 42LL) == 42);
}
