#include "../../kinds/record.h"

struct floats { float values[3]; };

void narrow_on_stack(struct record *, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64);

KIND("a narrow argument on the stack has junk above its width") {
  narrow_on_stack(&got, 0, 0, 0, 0, 0, 0, 0, JUNK | 0x1200, JUNK | 0x1281, JUNK | 0x128000);
  CHECK(GOT(20, 0x81, -0x8000));
}

i64 relays_wide(void *, __int128, i64, i64, i64, __int128, i64);

static i64 takes_wide(i64 a, __int128 even, i64 b, i64 c, i64 d, __int128 late, i64 last) {
  return record(&got, even, even >> 64, b * 100 + c * 10 + d, late, late >> 64, last, a);
}

KIND("an i128 starts at an odd register, or leaves the last one for a later argument") {
  WATCHED(relays_wide)(takes_wide, (__int128)2 << 64 | 1, 3, 4, 5, (__int128)7 << 64 | 6, 8);
  CHECK(GOT(7, 7, 345, 2, 2, 9, 8));
}

i64 relays_floats(void *, struct floats, struct floats, struct floats, float);

static i64 takes_floats(struct floats a, struct floats b, struct floats c, float last) {
  return record(&got, a.values[0], a.values[2], b.values[1], c.values[0], c.values[2], last, 0);
}

KIND("a homogeneous aggregate that finds too few registers leaves them for a later argument") {
  WATCHED(relays_floats)(takes_floats, (struct floats){1, 2, 3}, (struct floats){4, 5, 6}, (struct floats){7, 8, 9}, 10);
  CHECK(GOT(7, 9, 2, 4, 6, 11));
}

struct record returns_large(i64, i64, i64, i64, i64, i64, i64, i64);
void asks_for_large(void *, struct record *);
static struct record gives_large(i64 a, i64 b, i64 c, i64 d, i64 e, i64 f, i64 g, i64 h) { return (struct record){{h, g, a}}; }

KIND("the hidden result pointer is not in x8, or shifts the arguments") {
  got = WATCHED(returns_large)(1, 2, 3, 4, 5, 6, 7, 8);
  CHECK(GOT(1, 7, 8));
  WATCHED(asks_for_large)(WATCHED_INSIDE(gives_large), &got);
  CHECK(GOT(8, 7, 1));
}

struct __attribute__((aligned(16))) aligned_whole { i64 low, high; };
struct aligned_member { _Alignas(16) i64 low; i64 high; };
void *takes_aligned(struct record *, struct aligned_whole, struct aligned_member, i64, i64, i64, struct aligned_whole);

KIND("a struct's own alignment is taken for that of its members, or the callee's copy lacks it") {
  void *copy = takes_aligned(&got, (struct aligned_whole){1, 2}, (struct aligned_member){3, 4}, 0, 0, 5, (struct aligned_whole){6, 7});
  CHECK(GOT(1, 3, 5, 6));
  CHECK((uintptr_t)copy % 16 == 0);
}

void changes_x19(void), changes_x29(void), changes_d15(void), lowers_stack(void), calls_misaligned(void);
static void idle(void) {}

static int is_caught(void *function, const char *fault) {
  watch_targets[0] = function, watch_targets[1] = idle;
  watch_call(WATCH);
  const char *verdict = watch_verdict();
  return verdict && strstr(verdict, fault);
}

KIND("the harness misses a fault") {
  CHECK(is_caught(changes_x19, "integer register"));
  CHECK(is_caught(changes_x29, "integer register"));
  CHECK(is_caught(changes_d15, "float register"));
  CHECK(is_caught(lowers_stack, "stack pointer"));
  CHECK(is_caught(calls_misaligned, "not aligned"));
}
