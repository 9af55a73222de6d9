/* The table of functions that Go's runtime needs for its tracebacks, and so survives stripping. */
#pragma once

#include "symbols/elf/elf_symbols.h"

struct go_function {
	u64 address, size; /* as the ELF file counts */
	const char *name;
	bool ends_stack; /* it starts one, or switches to another */
};

/* By address. */
typedef VECTOR(struct go_function) go_functions;

/* Empty unless it is a Go program. The caller frees the vector. */
go_functions go_functions_of(const struct elf_file *code);

const struct go_function *go_function_at(const go_functions *functions, u64 address);

/* False unless it is a Go program. */
bool symtab_add_go(struct symtab *symtab, const struct elf_file *code, const struct layout *layout);
