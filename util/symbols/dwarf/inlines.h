/* The inlined calls that cover some addresses, from one walk over a unit's tree. */
#pragma once

#include "base/arena.h"
#include "symbols/dwarf/handle.h"
#include "symbols/dwarf/probe.h"

/* A unit whose entries describe code. */
struct code_unit {
	Dwarf_Die root;
	const struct debug_file *file;
	/* What a split unit inherits from its skeleton, which libdw does not know of. */
	bool is_split;
	u64 base_address;
};

/*
 * Sets `in_function` and `innermost` in each probe. The calls are allocated in `arena`. Their names
 * are as the compiler wrote them, and point into the sections.
 */
void find_inlined_calls(struct code_unit *unit, struct probes probes, struct arena *arena);
