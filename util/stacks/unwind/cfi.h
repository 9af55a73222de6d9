/* Unwind rules from call frame information, and for the code that linkers leave without any. */
#pragma once

#include "base/arena.h"
#include "stacks/unwind/architecture.h"

#include <elfutils/libdw.h>

/* The rule at an ELF address, or NULL. `cfi` may be NULL. */
const struct unwind_rule *cfi_rule(Dwarf_CFI *cfi, u64 address,
				   const struct architecture *architecture, struct arena *arena);

const struct unwind_rule *plt_rule(struct code code, const struct architecture *architecture,
				   struct arena *arena);

const struct unwind_rule *signal_return_rule(const struct architecture *architecture,
					     struct arena *arena);
