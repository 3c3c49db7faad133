#include "check.h"
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unwind.h>

void few_pages(void), many_pages(void), dynamic_pages(void);
long aligned(long), reused_alloca(void), unwind_small(long), unwind_large(void), unwind_dynamic(long), second_return(long);

long opaque(long x) { return x; }

long inspect(char *memory, long align, long c, long d, long e, long f, long g, long h) {
  CHECK((uintptr_t)memory % align == 0);
  CHECK((uintptr_t)__builtin_frame_address(0) % 16 == 0);
  return g * 100 + h * 1000;
}

static void *callers[8];
static int depth;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *unused) {
  if (depth < 8) callers[depth++] = (void *)_Unwind_GetRegionStart(context);
  return _URC_NO_REASON;
}

long walk(void) {
  _Unwind_Backtrace(visit, 0);
  return 40;
}

static sigjmp_buf escape;
static char *fault;

static void on_fault(int signal, siginfo_t *info, void *context) {
  fault = info->si_addr;
  siglongjmp(escape, 1);
}

/* Runs a function on a one-page stack over a guard page, below which is memory that it could silently damage. */
static int hits_guard(void (*function)(void)) {
  enum { PAGE = 4096, VICTIM = 100 * PAGE };
  static char handler_stack[1 << 16];
  char *guard = (char *)mmap(0, VICTIM + 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + VICTIM;
  mprotect(guard, PAGE, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  ucontext_t back, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = guard + PAGE, .ss_size = PAGE};
  there.uc_link = &back;
  makecontext(&there, function, 0);
  fault = 0;
  if (!sigsetjmp(escape, 1)) swapcontext(&back, &there);
  signal(SIGSEGV, SIG_DFL);
  return fault >= guard && fault < guard + PAGE;
}

void checks(void) {
  CHECK(hits_guard(few_pages));
  CHECK(hits_guard(many_pages));
  CHECK(hits_guard(dynamic_pages));
  few_pages(), many_pages(), dynamic_pages();
  for (long size = 1; size < 20000; size = size * 3 + 1) CHECK(aligned(size) == 2100 + 4300 + 11 + 7);
  CHECK(reused_alloca() == 10000);
  CHECK(unwind_small(2) == 42);
  CHECK(callers[1] == unwind_dynamic && callers[2] == unwind_large && callers[3] == unwind_small && depth > 5);
  CHECK(second_return(0) == 87654321);
}
