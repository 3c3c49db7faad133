	.globl	pointer
	.type	pointer, @object
	.section	.data,"aw",@progbits
	.balign	8
pointer:
	.quad	.L_string+2
	.size	pointer, 8

	.section	.rodata,"a",@progbits
	.balign	8
.L_string:
	.ascii	"a\042\134\012\000\3771"
	.zero	1
	.size	.L_string, 8

	.weak	fixed
	.type	fixed, @object
	.section	.data.rel.ro,"aw",@progbits
	.balign	8
fixed:
	.quad	.L_string+2
	.size	fixed, 8

	.globl	zeros
	.hidden	zeros
	.type	zeros, @object
	.section	.bss,"aw",@nobits
	.balign	8
zeros:
	.zero	1073741824
	.size	zeros, 1073741824

	.globl	mine
	.type	mine, @object
	.section	.tdata,"awT",@progbits
	.balign	8
mine:
	.ascii	"a\042\134\012\000\3771"
	.zero	1
	.size	mine, 8

	.globl	placed
	.type	placed, @object
	.section	"my section","aw",@progbits
	.balign	8
placed:
	.ascii	"a\042\134\012\000\3771"
	.zero	1
	.size	placed, 8

	.type	merged, @object
	.comm	merged, 8, 8
	.globl	alias
	.type	alias, @object
	.set	alias, pointer
	.section	.init_array.00101,"aw",@init_array
	.balign	8
	.quad	start

	.section	.note.GNU-stack,"",@progbits
