/*
 * Running the instructions of an FDE up to an address. libdw would do it, but it makes room for any
 * register that they name: five damaged bytes cost it 2 GB for each address.
 */
#pragma once

#include "stacks/unwind/unwind_rule.h"
#include "symbols/elf/frames.h"

enum recovery {
	RECOVER_SAME,
	RECOVER_NEVER,
	RECOVER_AT_OFFSET, /* from the CFA */
	RECOVER_IS_OFFSET,
	RECOVER_FROM_REGISTER,
	RECOVER_AT_EXPRESSION,
	RECOVER_IS_EXPRESSION,
};

/* How to find the value that a register has in the caller. */
struct cfi_cell {
	enum recovery how;
	u64 number; /* the offset, the other register, or the size of the expression */
	const u8 *expression;
};

struct cfi_row {
	struct cfi_cell cfa; /* from a register, or an expression */
	u64 cfa_offset;
	struct cfi_cell registers[REGISTER_LIMIT];
};

/* Fails if the instructions are damaged. */
bool cfi_row_at(const struct frame_entry *entry, u64 address, struct cfi_row *row);
