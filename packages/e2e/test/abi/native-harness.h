/* For a system with one convention: that convention, and the interface of harness.S. */
#pragma once

void watch_native(void);

#define CC
#define WATCH watch_native
#define WATCH_NATIVE watch_native
#define VA_LIST __builtin_va_list
#define VA_START __builtin_va_start
#define VA_COPY __builtin_va_copy
#define VA_ARG __builtin_va_arg

typedef long double quad;

/* Calls a function that has no parameters through the harness. */
static inline void watch_call(void *watch) { ((void (*)(void))watch)(); }

#define STACK_IS_ALIGNED() ((unsigned long long)__builtin_dwarf_cfa() % 16 == 0)

/* Where the harness goes on to, by how many of its calls are under way. */
extern void *watch_targets[];
extern unsigned watch_faults;

/* What has gone wrong since the last verdict, if anything. */
static inline const char *watch_verdict(void) {
  static const char *const faults[] = {
      "the stack is not aligned at a call", "the stack pointer is changed", "a saved integer register is changed",
      "a saved float register is changed", "the control register is changed"};
  unsigned found = watch_faults;
  watch_faults = 0;
  return found ? faults[__builtin_ctz(found)] : 0;
}
