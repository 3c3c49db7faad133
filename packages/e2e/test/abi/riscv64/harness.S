/*
 * Stands between any caller and callee, and holds both to lp64d.
 *
 * It keeps its state off the stack, so the callee finds the arguments where the caller put them. On the way in it
 * fills every callee-saved register. On the way out it checks them, and spoils all that the callee was free to.
 */

/* The bits of watch_faults. */
#define MISALIGNED 1
#define STACK_POINTER 2
#define SAVED_INTEGER 4
#define SAVED_FLOAT 8
#define CONTROL_REGISTER 16

/* A record for each call that is under way. */
#define RETURN_ADDRESS 0
#define STACK 8
#define CONTROL 16
#define GLOBAL_POINTER 24
#define THREAD_POINTER 32
#define INTEGERS 40
#define FLOATS 136
#define RECORD_BITS 8
#define MAX_DEPTH 4

#define SAVED 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11

.macro fault_unless_equal left, right, bit
	beq \left, \right, 1f
	lla t3, watch_faults
	lw t4, 0(t3)
	ori t4, t4, \bit
	sw t4, 0(t3)
1:
.endm

/* Points t0 at the current record. t5 has its depth, and t6 the address of that. */
.macro find_record
	lla t0, records
	slli t1, t5, RECORD_BITS
	add t0, t0, t1
.endm

/* Sets t1 to what a register is filled with, which is different for each register and at each depth. */
.macro filling number
	li t1, 0x1e3779b97f4a7c15 + 0x0101010101010101 * \number
	xor t1, t1, t0
.endm

	.text
	.globl watch_native
	.balign 16
watch_native:
	lla t6, depth
	ld t5, 0(t6)
	find_record
	sd ra, RETURN_ADDRESS(t0)
	sd sp, STACK(t0)
	sd gp, GLOBAL_POINTER(t0)
	sd tp, THREAD_POINTER(t0)
	andi t1, sp, 15
	fault_unless_equal t1, zero, MISALIGNED
	frrm t1
	sd t1, CONTROL(t0)
	.irp number, SAVED
	sd s\number, INTEGERS + 8 * \number(t0)
	filling \number
	mv s\number, t1
	fsd fs\number, FLOATS + 8 * \number(t0)
	filling (12+\number)
	fmv.d.x fs\number, t1
	.endr

	lla t1, watch_targets
	slli t2, t5, 3
	add t1, t1, t2
	ld t1, 0(t1)
	addi t5, t5, 1
	sd t5, 0(t6)
	jalr t1
	lla t6, depth
	ld t5, 0(t6)
	addi t5, t5, -1
	sd t5, 0(t6)

	find_record
	ld ra, RETURN_ADDRESS(t0)
	ld t1, STACK(t0)
	fault_unless_equal sp, t1, STACK_POINTER
	mv sp, t1
	frrm t1
	ld t2, CONTROL(t0)
	fault_unless_equal t1, t2, CONTROL_REGISTER
	ld t1, GLOBAL_POINTER(t0)
	fault_unless_equal gp, t1, SAVED_INTEGER
	ld t1, THREAD_POINTER(t0)
	fault_unless_equal tp, t1, SAVED_INTEGER
	.irp number, SAVED
	filling \number
	fault_unless_equal s\number, t1, SAVED_INTEGER
	ld s\number, INTEGERS + 8 * \number(t0)
	filling (12+\number)
	fmv.x.d t2, fs\number
	fault_unless_equal t2, t1, SAVED_FLOAT
	fld fs\number, FLOATS + 8 * \number(t0)
	.endr

	.irp name, fa2, fa3, fa4, fa5, fa6, fa7, ft0, ft1, ft2, ft3, ft4, ft5, ft6, ft7, ft8, ft9, ft10, ft11
	fmv.d.x \name, t1
	.endr
	.irp name, a2, a3, a4, a5, a6, a7, t0, t2, t3, t4, t5, t6
	mv \name, t1
	.endr
	ret

/* Faults, to show that they are caught. */
	.globl changes_s11, changes_fs11, lowers_stack, calls_misaligned
changes_s11:
	sext.w s11, s11
	ret
changes_fs11:
	fmv.s fs11, fs11
	ret
lowers_stack:
	addi sp, sp, -16
	ret
calls_misaligned:
	addi sp, sp, -8
	sd ra, 0(sp)
	call watch_native
	ld ra, 0(sp)
	addi sp, sp, 8
	ret

	.data
	.globl watch_targets
	.globl watch_faults
	.balign 16
records: .zero MAX_DEPTH << RECORD_BITS
depth: .zero 8
watch_targets: .zero 8 * MAX_DEPTH
watch_faults: .zero 4

	.section .note.GNU-stack, "", %progbits
