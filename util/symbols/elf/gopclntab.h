/* The table of functions that Go's runtime needs for its tracebacks, and so survives stripping. */
#pragma once

#include "symbols/elf/elf_symbols.h"

struct go_function {
	u64 address, size; /* as the ELF file counts */
	const char *name;
	struct cursor frame_sizes; /* for go_frame_size(); empty if it has none */
	u8 instruction_unit;
	bool ends_stack; /* it starts one, or switches to another */
};

/* By address. */
typedef VECTOR(struct go_function) go_functions;

/* Empty unless it is a Go program. The caller frees the vector. */
go_functions go_functions_of(const struct elf_file *code);

const struct go_function *go_function_at(const go_functions *functions, u64 address);

/* By how much the function has lowered the stack pointer at this address. False if unknown. */
bool go_frame_size(const struct go_function *function, u64 address, u32 *size);

/* False unless it is a Go program. */
bool symtab_add_go(struct symtab *symtab, const struct elf_file *code, const struct layout *layout);
