# Symbols as hand-written assembly leaves them. Each stretch of code is 16 bytes long.
	.text
	.type outer, @function
outer:	.fill 16
	.type inner, @function
inner:	.fill 16
	.size inner, 16
	.fill 16
	.size outer, 48

	.fill 16 # belongs to nothing

label:	.fill 16

	.globl only_dynamic
	.type only_dynamic, @function
only_dynamic:
	.fill 16
	.size only_dynamic, 16

	.globl __long_alias, alias, f
	.weak weak_and_long_alias
	.type __long_alias, @function
	.type alias, @function
	.type weak_and_long_alias, @function
__long_alias:
alias:
weak_and_long_alias:
	.fill 16
	.size __long_alias, 16
	.size alias, 16
	.size weak_and_long_alias, 16

	.type f, @function
f:	.fill 16
	.size f, 16

last_label:
	.fill 16

	.section .other, "ax"
	.fill 16
	.section .note.GNU-stack, ""
