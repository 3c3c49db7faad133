/* Steps through frames.c. At every instruction, Windows' unwinder must find the registers that it was entered with. */
#include <setjmp.h>
#include <stdio.h>
#include <windows.h>

#define TRAP_FLAG 0x100

int top(int), enter(int);
extern char returned[];
DWORD64 stackAtCall;
static int steps, faults, deepest, jumping;
static jmp_buf landing;

/* Calls top with the trap flag set, and with each callee-saved register holding its own number. */
__asm__(".text\n.globl enter\nenter:\n"
        ".irp r,rbx,rbp,rsi,rdi,r12,r13,r14,r15\n push %\\r\n.endr\n sub $200, %rsp\n"
        ".irp n,6,7,8,9,10,11,12,13,14,15\n movups %xmm\\n, \\n*16-64(%rsp)\n mov $\\n, %eax\n movq %rax, %xmm\\n\n.endr\n"
        "mov $3, %ebx\n mov $5, %ebp\n mov $6, %esi\n mov $7, %edi\n.irp n,12,13,14,15\n mov $\\n, %r\\n\n.endr\n"
        "mov %rsp, stackAtCall(%rip)\n pushf\n orl $0x100, (%rsp)\n popf\n call top\nreturned:\n"
        ".irp n,6,7,8,9,10,11,12,13,14,15\n movups \\n*16-64(%rsp), %xmm\\n\n.endr\n add $200, %rsp\n"
        ".irp r,r15,r14,r13,r12,rdi,rsi,rbp,rbx\n pop %\\r\n.endr\n ret\n");

/* To Windows an epilogue may end in a jump out of the function. Wine 8 does not know that, so run the rest of one here. */
static int finishTailCall(CONTEXT *context, DWORD64 base, RUNTIME_FUNCTION *entry) {
  CONTEXT after = *context;
  BYTE *code = (BYTE *)after.Rip;
  for (int high; (code[high = *code == 0x41] & 0xf8) == 0x58; code += high + 1, after.Rsp += 8)
    (&after.Rax)[8 * high + (code[high] & 7)] = *(DWORD64 *)after.Rsp;
  if (*code != 0xe9) return 0;
  DWORD64 target = (DWORD64)code + 5 + *(int *)(code + 1) - base;
  if (target >= entry->BeginAddress && target < entry->EndAddress) return 0;
  *context = after;
  return 1;
}

static int unwindsToEntry(CONTEXT context) {
  int depth = 0;
  for (; context.Rip != (DWORD64)returned; depth++) {
    DWORD64 base, frame;
    void *data;
    if (context.Rsp >= stackAtCall) return 0;
    RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(context.Rip, &base, NULL);
    if (entry && !(depth == 0 && finishTailCall(&context, base, entry)))
      RtlVirtualUnwind(0, base, context.Rip, entry, &context, &data, &frame, NULL);
    else if (depth > 0) return 0;
    else context.Rip = *(DWORD64 *)context.Rsp, context.Rsp += 8;
  }
  if (depth > deepest) deepest = depth;
  for (DWORD64 n = 3; n < 16; n++) {
    if (n != 4 && (n < 8 || n >= 12) && (&context.Rax)[n] != n) return 0;
    if (n >= 6 && (&context.Xmm0)[n].Low != n) return 0;
  }
  return context.Rsp == stackAtCall;
}

static LONG step(EXCEPTION_POINTERS *exception) {
  CONTEXT *context = exception->ContextRecord;
  if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) ExitProcess(3);
  steps++;
  if (!unwindsToEntry(*context) && faults++ < 10) printf("lost at %llx\n", context->Rip);
  if (context->Rip != (DWORD64)returned) context->EFlags |= TRAP_FLAG;
  return EXCEPTION_CONTINUE_EXECUTION;
}

int main(void);

int bottom(int n) {
  if (!jumping) return n;
  void *trace[40];
  int count = RtlCaptureStackBackTrace(0, 40, trace, NULL), depth = 0;
  DWORD64 base;
  while (depth < count && RtlLookupFunctionEntry((DWORD64)trace[depth], &base, NULL)->BeginAddress + base != (DWORD64)main)
    depth++;
  longjmp(landing, depth);
}

int main(void) {
  void *handler = AddVectoredExceptionHandler(1, step);
  int result = enter(3);
  RemoveVectoredExceptionHandler(handler);
  printf("result %d, stepped %d, faults %d, deepest %d\n", result, steps > 6000, faults, deepest);
  jumping = 1;
  int depth = setjmp(landing);
  if (depth == 0) top(3);
  printf("jumped over %d\n", depth);
}
