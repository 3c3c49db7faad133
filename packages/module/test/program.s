	.section	.text,"ax",@progbits
	.balign	16, 0xcc
	.globl	main
	.type	main, @function
main:
	.cfi_startproc
.L0:
	subq	$8, %rsp
	.cfi_def_cfa_offset 16
	leaq	.L_greeting(%rip), %rdi
	call	puts@PLT
	xorl	%eax, %eax
	addq	$8, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 8
	ret
	.size	main, .-main
	.cfi_endproc

	.section	.rodata,"a",@progbits
.L_greeting:
	.ascii	"hello"
	.zero	1
	.size	.L_greeting, 6

	.globl	handlers
	.type	handlers, @object
	.section	.data,"aw",@progbits
	.balign	8
handlers:
	.quad	main
	.quad	.L_greeting+1
	.size	handlers, 16

	.section	.note.GNU-stack,"",@progbits
