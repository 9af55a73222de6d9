/* The instructions of one function as they ran, and the names of what they refer to. */
#pragma once

#include "base/int_map.h"
#include "symbols/binary.h"
#include "symbols/code/disassembly.h"
#include "symbols/elf/relocations.h"

struct reference {
	const char *name; /* NULL if unknown */
	u64 offset;
	const struct symbol *symbol; /* NULL unless it is in the same DSO */
};

struct function_code {
	struct binary *binary;
	const struct symbol *symbol;
	const u8 *bytes;
	size_t size;
	u64 address; /* of the first byte: in the ELF file, or where JIT code ran */
	u16 elf_machine;
	const char *path;	    /* of the file that has the bytes */
	const struct jitdump *dump; /* NULL unless that is a jitdump */
	const struct jit_load *load;

	/* Blanks are what a linker has yet to fill in: a module's operands, or slots of the GOT. */
	bool unlinked;
	struct relocations relocations;
	struct int_map blank_at; /* from ELF addresses to indexes of relocations */
	struct arena *names;
};

/* Names are allocated in `names`. Deinit it also after a failure. */
MUST_CHECK struct error *function_code_init(struct function_code *code, struct binary *binary,
					    const struct symbol *symbol, struct arena *names);
void function_code_deinit(struct function_code *code);

/* Names the target of the instruction at `address`, and makes it 0 if a module leaves it blank. */
struct reference function_code_reference(const struct function_code *code, u64 address,
					 struct instruction *instruction);
