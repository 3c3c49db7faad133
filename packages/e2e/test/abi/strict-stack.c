/*
 * Runs bare machine code on a stack that is stricter than Linux's or Wine's. As on Windows, it grows only by a touch of
 * the one guard page. When stepping, all that is below the red zone is spoilt after each instruction, as by a signal.
 *
 * The arguments are a file of code, the size of the red zone or -1 for no stepping, and the offsets of the callee and
 * of each function. A function is i64 (callee, i64). For each, this prints its result, or "skipped the guard".
 */
#define _GNU_SOURCE
#include "harness.h"
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { PAGE = 4096, STACK = 256 * PAGE, TRAP_FLAG = 0x100, SPOILT = 512 };

static char *code, *lowest, *callee, *function;
static long code_size, red_zone, result;
static sigjmp_buf escape;

static void on_fault(int signal, siginfo_t *info, void *context) {
  char *address = info->si_addr;
  if (address >= lowest || address < lowest - PAGE) siglongjmp(escape, 1);
  mprotect(lowest -= PAGE, PAGE, PROT_READ | PROT_WRITE);
}

#ifdef __x86_64__
static void on_step(int signal, siginfo_t *info, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (signal == SIGUSR1) registers[REG_EFL] |= TRAP_FLAG;
  if (result != 0) registers[REG_EFL] &= ~TRAP_FLAG;
  if ((unsigned long)(registers[REG_RIP] - (long)code) >= code_size) return;
  char *end = (char *)registers[REG_RSP] - red_zone;
  for (char *byte = end - SPOILT; byte < end; byte++)
    if (byte >= lowest) *byte = 0x5a;
}
#else
/* Only x86 lets a program step itself. */
static void on_step(int signal, siginfo_t *info, void *context) { abort(); }
#endif

static void enter(void) {
  if (red_zone >= 0) raise(SIGUSR1);
  *(volatile long *)&result = ((long CC (*)(void *, long))function)(callee, 1);
}

/* Returns 0 if the guard is skipped. */
static int run(int distance_into_page) {
  char *stack = mmap(0, STACK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(lowest = stack + STACK - 2 * PAGE, 2 * PAGE, PROT_READ | PROT_WRITE);
  ucontext_t back, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = lowest + distance_into_page - stack};
  there.uc_link = &back;
  makecontext(&there, enter, 0);
  result = 0;
  if (sigsetjmp(escape, 1)) return 0;
  swapcontext(&back, &there);
  return munmap(stack, STACK) == 0;
}

int main(int argc, char **argv) {
  static char handler_stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);

  int file = open(argv[1], O_RDONLY);
  code = mmap(0, code_size = lseek(file, 0, SEEK_END), PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
  red_zone = atol(argv[2]);
  callee = code + atol(argv[3]);
  for (int index = 4; index < argc; index++) {
    function = code + atol(argv[index]);
    /* The worst start is just above the guard, and which start is that depends on what is pushed. */
    int ok = run(PAGE);
    for (int distance = 48; distance < 400 && red_zone < 0; distance += 16) ok = ok && run(distance);
    if (ok) printf("%ld\n", result);
    else puts("skipped the guard");
  }
}
