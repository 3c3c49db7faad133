#include "../../kinds/record.h"

CC double passes_floats(void *, i64), passes_float_structs(void *, struct doubles *);

static CC double sum_doubles(int count, ...) {
  VA_LIST list;
  VA_START(list, count);
  double sum = 0;
  while (count--) sum = sum * 10 + VA_ARG(list, double);
  return sum;
}

static CC double sum_structs(int count, ...) {
  VA_LIST list;
  VA_START(list, count);
  double sum = 0;
  while (count--) sum = sum * 10 + VA_ARG(list, struct doubles).second;
  return sum;
}

#ifdef WIN64_CC
#define ANNOUNCED(floats) 1
#else
#define ANNOUNCED(floats) ((uint8_t)watch_rax_in >= floats && (uint8_t)watch_rax_in <= 8)
#endif

KIND("a variadic call does not set al") {
  CHECK(WATCHED(passes_floats)(WATCHED_INSIDE(sum_doubles), 0) == 123 && ANNOUNCED(3));
  CHECK(WATCHED(passes_floats)(WATCHED_INSIDE(sum_doubles), -1) == 123 && ANNOUNCED(3));
  CHECK(WATCHED(passes_float_structs)(WATCHED_INSIDE(sum_structs), &(struct doubles){1, 2}) == 22 && ANNOUNCED(4));
}

static CC i64 takes_pair(i64 unused, i64 a, i64 b, i64 c, i64 d, struct pair pair, i64 last) {
  return record(&got, a, b, c, d, pair.low, pair.high, last);
}

/* On the stack and behind a pointer, an i128 is as the struct is. That keeps clang's own mistake out of this. */
CC i64 relays_wide(void *, i64, i64, i64, i64, struct pair, i64), relays_pair(void *, i64, i64, i64, i64, struct pair, i64);

KIND("an i128 or a two-register struct finds one register left") {
  relays_wide(takes_pair, 1, 2, 3, 4, (struct pair){5, 7}, 8);
  CHECK(GOT(1, 2, 3, 4, 6, 7, 9));
  relays_pair(takes_pair, 4, 3, 2, 1, (struct pair){5, 7}, 8);
  CHECK(GOT(4, 3, 2, 1, 6, 7, 9));
}

CC struct record *returns_large(struct record *, i64, double, i64, i64);
CC void asks_for_large(void *, struct record *), *returns_hidden(void *);
static CC struct record gives_large(i64 a, double b, i64 c, i64 d) { return (struct record){{d, c, b, a}}; }

KIND("the hidden result pointer comes first, shifts the arguments, and is returned in rax") {
  CHECK(returns_large(&got, 1, 2, 3, 4) == &got);
  CHECK(GOT(1, 2, 3, 4));
  asks_for_large(gives_large, &got);
  CHECK(GOT(4, 3, 2, 1));
  CHECK(returns_hidden(&got) == &got);
}

CC double calls_sysv(void *, i64, double), calls_win64(void *, i64, double);
CC i64 keeps_slot(void *);
static __attribute__((sysv_abi)) void idle_sysv(void) {}
static __attribute__((ms_abi)) void idle_win64(void) {}

KIND("xmm6 to xmm15, rsi and rdi are not saved, or are trusted to a callee that need not save them") {
  watch_targets[1] = idle_sysv;
  CHECK(WATCHED(calls_sysv)(watch_sysv, 40, 2) == 42);
  watch_targets[1] = idle_win64;
  CHECK(WATCHED(calls_win64)(watch_win64, 40, 2) == 42);
}

KIND("a Win64 callee is given no home area") {
  watch_targets[1] = idle_win64;
  CHECK(WATCHED(keeps_slot)(watch_win64) == 42);
}

CC void passes_win64_floats(void *, struct record *);
static __attribute__((ms_abi)) void in_integers(struct record *out, i64 a, i64 b, i64 c) { record(out, a, b, c, 0, 0, 0, 0); }
static __attribute__((ms_abi)) void in_floats(struct record *out, double a, double b, double c) { record(out, a, b, c, 0, 0, 0, 0); }

KIND("variadic floats for a Win64 callee are not in both register files") {
  passes_win64_floats(in_integers, &got);
  CHECK(GOT(0x3ff0000000000000, 0x4000000000000000, 0x4008000000000000));
  passes_win64_floats(in_floats, &got);
  CHECK(GOT(1, 2, 3));
}

CC void ignores_long_double(void *);
void pushes_x87(void), changes_rbx(void), changes_rsi(void), changes_xmm15(void), calls_misaligned(void);

KIND("a result that nothing uses stays on the x87 stack") {
  WATCHED(ignores_long_double)(pushes_x87);
  CHECK(!watch_verdict());
}

static int is_caught(void *watch, void *function, const char *fault) {
  watch_targets[0] = function, watch_targets[1] = idle_sysv;
  watch_call(watch);
  const char *verdict = watch_verdict();
  return verdict && strstr(verdict, fault);
}

KIND("the harness misses a fault") {
  CHECK(is_caught(WATCH, changes_rbx, "integer register"));
  CHECK(is_caught(watch_win64, changes_rsi, "integer register"));
  CHECK(is_caught(watch_win64, changes_xmm15, "xmm register"));
  CHECK(is_caught(WATCH, pushes_x87, "x87"));
  CHECK(is_caught(watch_sysv, calls_misaligned, "not aligned"));
}
