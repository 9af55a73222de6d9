/*
 * The kernel's chain does not mark where an interrupt came into its own code. So an address at the
 * start of a function may be the instruction that was interrupted, or may follow a call that ends
 * the function before. The callee tells which: an interrupt comes in through an entry stub.
 */
#pragma once

#include "machine/locator.h"
#include "symbols/binary.h"

/* One worker's. */
struct kernel_entries {
	struct binaries *binaries;
	struct locator *locator;
	struct int_map symtabs; /* by the DSO's id */
};

void kernel_entries_deinit(struct kernel_entries *entries);

bool kernel_function_starts_at(struct kernel_entries *entries, const struct maps *maps,
			       u64 address);
bool kernel_is_entry_stub(struct kernel_entries *entries, const struct maps *maps, u64 address);
