/* The convention under test, which is Win64 if WIN64_CC is defined, and the interface of harness.S. */
#pragma once

__attribute__((sysv_abi)) void watch_sysv(void);
__attribute__((ms_abi)) void watch_win64(void);

#ifdef WIN64_CC
#define CC __attribute__((ms_abi))
#define WATCH watch_win64
#define VA_LIST __builtin_ms_va_list
#define VA_START __builtin_ms_va_start
#define VA_COPY __builtin_ms_va_copy
#else
#define CC __attribute__((sysv_abi))
#define WATCH watch_sysv
#define VA_LIST __builtin_va_list
#define VA_START __builtin_va_start
#define VA_COPY __builtin_va_copy
#endif

#if defined WIN64_CC && !defined _WIN32 && !defined __clang__
/* Off Windows, gcc's va_arg forgets that its own callers pass these by reference. */
#define VA_ARG(list, type) \
  (sizeof(type) > 8 || sizeof(type) & (sizeof(type) - 1) ? *__builtin_va_arg(list, type *) : __builtin_va_arg(list, type))
#else
#define VA_ARG __builtin_va_arg
#endif

#ifdef _WIN32
#define WATCH_NATIVE watch_win64
#else
#define WATCH_NATIVE watch_sysv
#endif

typedef __float128 quad;

/* Calls a function that has no parameters through the harness for its convention. */
static inline void watch_call(void *watch) {
  if (watch == watch_sysv) watch_sysv();
  else watch_win64();
}

#define STACK_IS_ALIGNED() ((unsigned long long)__builtin_dwarf_cfa() % 16 == 0)

/* Where the harness goes on to, by how many of its calls are under way. */
extern void *watch_targets[];
/* What was in rax at the latest call. */
extern unsigned long long watch_rax_in;
extern unsigned watch_faults, watch_x87_tags;

/* What has gone wrong since the last verdict, if anything. The latest call must not have had an x87 result. */
static inline const char *watch_verdict(void) {
  static const char *const faults[] = {
      "the stack is not aligned at a call", "the x87 stack is not empty at a call", "the stack pointer is changed",
      "a saved integer register is changed", "a saved xmm register is changed", "a control word is changed",
      "the x87 stack is not empty at a return"};
  unsigned found = watch_faults | (watch_x87_tags != 0) << 6;
  watch_faults = watch_x87_tags = 0;
  if (found) __asm__ volatile("fninit");
  return found ? faults[__builtin_ctz(found)] : 0;
}
