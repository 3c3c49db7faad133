	.section	".text$shared","xr"
	.linkonce	discard
	.balign	16, 0xcc
	.globl	shared
shared:
	.seh_proc	shared
.L0:
	subq	$40, %rsp
	.seh_stackalloc	40
	.seh_endprologue
	movq	.L1(%rip), %rcx
	movq	%gs:88, %rax
	movl	_tls_index(%rip), %edx
	movq	(%rax,%rdx,8), %rdx
	addq	.L2(%rip), %rdx
	leaq	merged(%rip), %r8
	movq	__imp_imported(%rip), %rax
	call	*%rax
	nop
	addq	$40, %rsp
	ret
	.seh_endproc

	.section	.text
	.balign	16, 0xcc
	.globl	leaf
leaf:
.L3:
	ret

	.globl	table
	.section	.data
	.balign	8
table:
	.quad	shared
	.quad	maybe

	.comm	merged, 16

	.globl	own
	.section	".tls$","dw"
	.balign	4
own:
	.ascii	"\001"
	.zero	3

	.weak	replaceable
	.section	".data$replaceable","dw"
	.balign	4
replaceable:
	.ascii	"\002"
	.zero	3
	.section	".CRT$XCA00101","dr"
	.balign	8
	.quad	leaf
	.section	".CRT$XCU","dr"
	.balign	8
	.quad	shared
	.section	".CRT$XTY65434","dr"
	.balign	8
	.quad	leaf

	.section	.rdata,"dr"
	.balign	8
.L1:
	.quad	foreign
	.balign	8
.L2:
	.secrel32	own
	.long	0
	.weak	maybe
	.section	.drectve
	.ascii	" -export:\042leaf\042"
	.ascii	" -export:\042table\042,data"
