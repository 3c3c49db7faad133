/*
 * Stands between any caller and callee, and holds both to the convention.
 *
 * It keeps its state off the stack, so the callee finds the arguments where the caller put them. On the way in it
 * fills every callee-saved register. On the way out it checks them, and spoils all that the callee was free to.
 */
	.intel_syntax noprefix

/* The bits of watch_faults. */
#define MISALIGNED 1
#define X87_IN_USE 2
#define STACK_POINTER 4
#define SAVED_INTEGER 8
#define SAVED_XMM 16
#define CONTROL_WORD 32

/* A record for each call that is under way. It starts with an fxsave area. */
#define X87_CONTROL 0
#define X87_TAGS 4
#define MXCSR 24
#define XMMS 160
#define RETURN_ADDRESS 512
#define STACK 520
#define INTEGERS 528
#define RECORD_BITS 10
#define MAX_DEPTH 4
#define MXCSR_CONTROL 0xffc0

.macro fault_unless condition, bit
	j\condition 1f
	or dword ptr [rip + watch_faults], \bit
1:
.endm

/* Points r11 at the current record. */
.macro find_record
	mov r11, [rip + depth]
	shl r11, RECORD_BITS
	lea r10, [rip + records]
	add r11, r10
.endm

/* Sets r10 to what a register is filled with, which is different for each register and at each depth. */
.macro filling number
	movabs r10, 0x9e3779b97f4a7c15 + 0x0101010101010101 * \number
	xor r10, r11
.endm

.macro fill_xmm into, number
	filling (16 + \number)
	movq xmm\into, r10
	pshufd xmm\into, xmm\into, 0x14
.endm

.macro watch name, integers, xmms, free_integers, free_xmms, home
	.globl \name
\name:
	mov [rip + watch_rax_in], rax
	find_record
	pop qword ptr [r11 + RETURN_ADDRESS]
	mov [r11 + STACK], rsp
	test spl, 15
	fault_unless z, MISALIGNED
	fxsave [r11]
	cmp byte ptr [r11 + X87_TAGS], 0
	fault_unless e, X87_IN_USE
	.set slot, 0
	.irp reg, \integers
	mov [r11 + INTEGERS + 8 * slot], \reg
	filling slot
	mov \reg, r10
	.set slot, slot + 1
	.endr
	.ifnb \xmms
	.irp number, \xmms
	fill_xmm \number, \number
	.endr
	.endif

	mov r10, [rip + depth]
	inc qword ptr [rip + depth]
	lea r11, [rip + watch_targets]
	call [r11 + 8 * r10]
	dec qword ptr [rip + depth]

	find_record
	cmp rsp, [r11 + STACK]
	fault_unless e, STACK_POINTER
	mov rsp, [r11 + STACK]
	.set slot, 0
	.irp reg, \integers
	filling slot
	cmp \reg, r10
	fault_unless e, SAVED_INTEGER
	mov \reg, [r11 + INTEGERS + 8 * slot]
	.set slot, slot + 1
	.endr
	.ifnb \xmms
	.irp number, \xmms
	fill_xmm 5, \number
	pcmpeqb xmm5, xmm\number
	pmovmskb r10d, xmm5
	cmp r10d, 0xffff
	fault_unless e, SAVED_XMM
	movaps xmm\number, [r11 + XMMS + 16 * \number]
	.endr
	.endif

	fxsave [rip + after]
	movzx r10d, byte ptr [rip + after + X87_TAGS]
	mov [rip + watch_x87_tags], r10d
	mov r10w, [rip + after + X87_CONTROL]
	cmp r10w, [r11 + X87_CONTROL]
	fault_unless e, CONTROL_WORD
	mov r10d, [rip + after + MXCSR]
	xor r10d, [r11 + MXCSR]
	test r10d, MXCSR_CONTROL
	fault_unless z, CONTROL_WORD

	.irp number, \free_xmms
	fill_xmm \number, 32
	.endr
	.irp reg, \free_integers
	mov \reg, r10
	.endr
	.set slot, 0
	.rept \home
	mov [rsp + 8 * slot], r10
	.set slot, slot + 1
	.endr
	jmp [r11 + RETURN_ADDRESS]
.endm

	.text
	watch watch_sysv, "rbx, rbp, r12, r13, r14, r15", "", "rcx, rsi, rdi, r8, r9", "2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15", 0
	watch watch_win64, "rbx, rbp, rsi, rdi, r12, r13, r14, r15", "6, 7, 8, 9, 10, 11, 12, 13, 14, 15", "rcx, rdx, r8, r9", "1, 2, 3, 4, 5", 4

/* Faults, to show that they are caught. */
	.globl changes_rbx, changes_rsi, changes_xmm15, pushes_x87, calls_misaligned
changes_rbx:
	mov ebx, ebx
	ret
changes_rsi:
	mov rsi, rdi
	ret
changes_xmm15:
	movq xmm15, xmm15
	ret
pushes_x87:
	fld1
	ret
calls_misaligned:
	call watch_sysv
	ret

	.bss
	.globl watch_targets, watch_rax_in, watch_faults, watch_x87_tags
	.balign 16
records: .zero MAX_DEPTH << RECORD_BITS
after: .zero 512
depth: .zero 8
watch_targets: .zero 8 * MAX_DEPTH
watch_rax_in: .zero 8
watch_faults: .zero 4
watch_x87_tags: .zero 4

#ifdef __ELF__
	.section .note.GNU-stack, "", @progbits
#endif
