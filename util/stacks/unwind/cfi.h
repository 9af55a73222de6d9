/* Unwind rules from call frame information, and for the code that linkers leave without any. */
#pragma once

#include "base/arena.h"
#include "stacks/unwind/architecture.h"
#include "symbols/elf/frames.h"

/* The rule at an ELF address that the entry covers; NULL if the entry is damaged. */
const struct unwind_rule *cfi_rule(const struct frame_entry *entry, u64 address,
				   const struct architecture *architecture, struct arena *arena);

const struct unwind_rule *plt_rule(struct code code, const struct architecture *architecture,
				   struct arena *arena);

/* For a function of Go that has lowered the stack pointer by this much. */
const struct unwind_rule *go_rule(u32 frame_size, const struct architecture *architecture,
				  struct arena *arena);

const struct unwind_rule *signal_return_rule(const struct architecture *architecture,
					     struct arena *arena);
