	.section	.text,"ax",@progbits
	.balign	16, 0xcc
	.globl	f
	.type	f, @function
f:
	.cfi_startproc
.L0:
	pushq	%rbx
	.cfi_def_cfa_offset 16
	.cfi_offset 3, -16
	pushq	%r12
	.cfi_def_cfa_offset 24
	.cfi_offset 12, -24
	subq	$200, %rsp
	.cfi_def_cfa_offset 224
	movsd	.L3(%rip), %xmm0
	leaq	.L0.table(%rip), %rax
	jmp	*%rax
.L1:
	addq	$200, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 24
	popq	%r12
	.cfi_def_cfa_offset 16
	popq	%rbx
	.cfi_def_cfa_offset 8
	ret
	.cfi_restore_state
.L2:
	call	g@PLT
	addq	$200, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 24
	popq	%r12
	.cfi_def_cfa_offset 16
	popq	%rbx
	.cfi_def_cfa_offset 8
	ret
	.size	f, .-f
	.cfi_endproc
	.section	.rodata,"a",@progbits
	.balign	4
.L0.table:
	.long	.L2-.L0.table
	.long	.L1-.L0.table
	.long	.L2-.L0.table

	.balign	8
.L3:
	.quad	0x3ff0000000000000
	.section	.note.GNU-stack,"",@progbits
