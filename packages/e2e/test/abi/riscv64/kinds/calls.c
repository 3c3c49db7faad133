#include "../../kinds/record.h"

void passes_words(void *, i64);
i64 returns_word(i64);

static void takes_words(i64 a, i64 b, i64 c, i64 d, i64 e, i64 f, i64 g, i64 h, i64 on_stack, i64 narrow) {
  record(&got, a, b, on_stack, narrow, 0, 0, 0);
}

KIND("an i32 is passed or returned without its sign in the rest of the word") {
  WATCHED(passes_words)(takes_words, JUNK | 0x80000001);
  CHECK(GOT(-0x7fffffff, 0x80, -0x7fffffff, -128));
  CHECK(WATCHED(returns_word)(JUNK | 0x80000001) == -0x7fffffff);
}

i64 relays_split(void *, i64, i64, i64, i64, i64, i64, __int128, i64);

static i64 takes_split(i64 a, i64 b, i64 c, i64 d, i64 e, i64 f, i64 g, struct pair split, __int128 aligned) {
  return record(&got, a, g, split.low, split.high, aligned, aligned >> 64, 0);
}

KIND("a pair that finds one register is not split between it and the stack") {
  WATCHED(relays_split)(takes_split, 1, 2, 3, 4, 5, 6, (__int128)8 << 64 | 7, 9);
  CHECK(GOT(1, 9, 7, 8, 8, 8));
}

struct floats { float first, second; };
void floats_run_out(struct record *, struct doubles, struct doubles, struct doubles, double, struct floats, struct mixed, float);

KIND("floats that find too few registers of their own do not go in the integer ones") {
  struct doubles none = {0, 0};
  floats_run_out(&got, none, none, none, 1, (struct floats){2, 3}, (struct mixed){4, 5}, 6);
  CHECK(GOT(1, 2, 3, 4, 5, 6));
}

union lone { double real; };
struct with_pointer { double real; void *pointer; };
void not_apart(struct record *, union lone, struct with_pointer, double);

KIND("a union, or a struct with a pointer, is taken apart") {
  not_apart(&got, (union lone){1}, (struct with_pointer){2, (void *)3}, 4);
  CHECK(GOT(1, 2, 3, 4));
}

void changes_s11(void), changes_fs11(void), lowers_stack(void), calls_misaligned(void);
static void idle(void) {}

static int is_caught(void *function, const char *fault) {
  watch_targets[0] = function, watch_targets[1] = idle;
  watch_call(WATCH);
  const char *verdict = watch_verdict();
  return verdict && strstr(verdict, fault);
}

KIND("the harness misses a fault") {
  CHECK(is_caught(changes_s11, "integer register"));
  CHECK(is_caught(changes_fs11, "float register"));
  CHECK(is_caught(lowers_stack, "stack pointer"));
  CHECK(is_caught(calls_misaligned, "not aligned"));
}
