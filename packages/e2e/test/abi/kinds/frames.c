/* Probes and the red zone are in full/abi-stack.test.ts, which needs a stack of its own. */
#include "kinds.h"
#include <unwind.h>

CC i64 aligned(i64), reused_alloca(void), unwind_small(i64), unwind_large(void), unwind_dynamic(i64), second_return(i64);
CC i64 aligned_slots(i64, i64, i64, i64, i64, i64, i64), far_offsets(i64, i64, i64, i64, i64, i64, i64);

CC i64 opaque(i64 x) { return x; }

CC i64 inspect(char *memory, i64 align, i64 c, i64 d, i64 e, i64 f, i64 g, i64 h) {
  CHECK((uintptr_t)memory % align == 0);
  CHECK(STACK_IS_ALIGNED());
  return g * 100 + h * 1000;
}

KIND("slots are aligned over 16 bytes") { CHECK(WATCHED(aligned_slots)(0, 0, 0, 0, 0, 0, 7) == 7100); }

KIND("slots are aligned over 16 bytes beside a dynamic alloca") {
  for (i64 size = 1; size < 20000; size = size * 3 + 1) CHECK(WATCHED(aligned)(size) == 2100 + 4300 + 11 + 7);
}

KIND("offsets in a frame are too large for a short immediate") {
  CHECK(WATCHED(far_offsets)(1, 20, 0, 0, 0, 300, 4000) == 4321);
}

KIND("an alloca in a loop is never given back") { CHECK(WATCHED(reused_alloca)() == 10000); }

KIND("values are in registers or shared spill slots when setjmp returns a second time") {
  CHECK(WATCHED(second_return)(0) == 87654321);
}

static void *callers[8];
static int depth;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *unused) {
  if (depth < 8) callers[depth++] = _Unwind_FindEnclosingFunction((void *)_Unwind_GetIP(context));
  return _URC_NO_REASON;
}

CC i64 walk(void) {
  _Unwind_Backtrace(visit, 0);
  return 40;
}

KIND("a frame, or a call directly before an epilogue, misleads the unwinder") {
  CHECK(unwind_small(2) == 42);
  void **frame = callers;
  while (frame < callers + 3 && *frame != unwind_dynamic) frame++;
  CHECK(frame[0] == unwind_dynamic && frame[1] == unwind_large && frame[2] == unwind_small && frame[4] != 0);
}
