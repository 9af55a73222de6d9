/* Puts a sample's chain together from the kernel's frames and the best source of user frames. */
#pragma once

#include "base/int_map.h"
#include "stacks/chain.h"
#include "stacks/lbr.h"
#include "stacks/unwind/unwinder.h"

struct stack_options {
	u32 max_depth; /* the frames nearest the leaf are kept */
	bool stitch_lbr;
	bool with_branches; /* the last branches are the innermost frames */
	bool borrow_stacks; /* an event without stacks takes the last one seen in its thread */
};

/* Whether one reader must see all samples, in order. */
static inline bool stacks_need_order(const struct stack_options *options)
{
	return options->stitch_lbr || options->borrow_stacks;
}

/* Samples that were to be unwound from a copy of the stack. */
struct unwind_counts {
	u64 attempted;
	u64 cut_short;	 /* the copy ended before the stack did */
	u64 no_copy;	 /* the kernel stopped copying before the room was used up */
	u64 no_rule;	 /* ended in code that has neither tables nor a frame pointer */
	u64 broken;	 /* ended at something that is no frame */
	u64 unsupported; /* from a processor or ABI that cannot be unwound */
	u64 copy_size;	 /* the largest of those that were cut short */
	struct int_map no_rule_by_dso; /* by id */
};

void unwind_counts_add(struct unwind_counts *sum, const struct unwind_counts *counts);

/* Leaves them all zero. */
void unwind_counts_deinit(struct unwind_counts *counts);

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
		       struct unwind_tables *tables, struct locator *locator,
		       struct jit_locator *jit);
void chain_finder_deinit(struct chain_finder *finder);

/* Valid until the next call, while the sample is. No run is empty. */
const chain_runs *chain_finder_find(struct chain_finder *finder, const struct sample *sample,
				    const struct task *task);
