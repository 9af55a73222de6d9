/* Puts a sample's chain together from the kernel's frames and the best source of user frames. */
#pragma once

#include "stacks/chain.h"
#include "stacks/lbr.h"
#include "stacks/stack_reader.h"
#include "stacks/unwind/unwinder.h"

struct chain_finder {
	struct stack_options options;
	struct locator *locator;
	struct unwinder *unwinder;
	struct lbr_stacks lbr;
	struct unwind_counts counts;
	chain_runs chain;
	u64 extra_address; /* for the one frame that may lie in no array */
};

void chain_finder_init(struct chain_finder *finder, const struct stack_options *options,
		       struct unwind_tables *tables, struct locator *locator);
void chain_finder_deinit(struct chain_finder *finder);

/* Valid until the next call, while the sample is. No run is empty. */
const chain_runs *chain_finder_find(struct chain_finder *finder, const struct sample *sample,
				    const struct task *task);
