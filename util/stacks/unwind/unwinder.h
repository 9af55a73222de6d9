/* Finds the callers in a sample's copy of the user stack. One unwinder for each worker. */
#pragma once

#include "machine/locator.h"
#include "stacks/unwind/unwind_tables.h"
#include "symbols/jit_locator.h"

enum unwind_end {
	UNWIND_COMPLETE, /* at the outermost frame, or at the limit that was asked for */
	UNWIND_CUT,	 /* the stack goes on beyond the copy */
	UNWIND_NO_RULE,	 /* in code that has neither tables nor a frame pointer */
	UNWIND_BROKEN,	 /* at something that is no frame */
	UNWIND_NO_COPY,	 /* the kernel could not read on: an exit, or an untouched page */
};

struct unwound {
	/* The interrupted instruction, then an address inside each call. */
	struct words addresses;
	enum unwind_end end;
};

struct unwinder;

struct unwinder *unwinder_create(struct unwind_tables *tables, struct locator *locator,
				 struct jit_locator *jit);
void unwinder_destroy(struct unwinder *unwinder);

/* The addresses hold until the next call. */
struct unwound unwinder_unwind(struct unwinder *unwinder, const struct architecture *architecture,
			       const struct maps *maps, const struct sample *sample, u32 max_depth);

/*
 * Where the function at `pc` returns to, if it has left that in the link register, and so is
 * missed by a walk along the frame records. Otherwise 0.
 */
u64 unwinder_leaf_return(struct unwinder *unwinder, const struct architecture *architecture,
			 const struct maps *maps, u64 pc, const struct sample *sample);

enum return_site unwinder_return_site(struct unwinder *unwinder, const struct mapping *mapping,
				      u64 address);
