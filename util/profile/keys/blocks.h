/* Basic blocks: the code between the target of one branch and the next branch, and its cycles. */
#pragma once

#include "profile/keys/key.h"

/* What a scan of branches must have been asked for. */
#define BLOCK_FACETS (BIT(FACET_FROM_DSO) | BIT(FACET_FROM_ADDRESS) | BIT(FACET_BLOCK_SPAN))
#define BLOCK_SUMS (BIT(FACET_CYCLE_SUM) | BIT(FACET_TIMED_SUM))

struct timing {
	u64 runs;
	u64 cycles;
};

/* All runs that ended in one branch. They may have entered at different places. */
struct block_of_code {
	u32 event, dso;
	const struct symbol *symbol;
	u64 start, end; /* the earliest entry, or else the function's; and the branch itself */
	struct timing all;
	struct timing whole; /* the runs that are known to have entered at `start` */
};

/* What the blocks of a function add up to. Zeros where its code is not at hand. */
struct throughput {
	double instructions_per_cycle;
	double coverage; /* the percentage of its instructions that the figure rests on */
};

/* All zeros is empty. */
struct blocks {
	VECTOR(struct block_of_code) all; /* those in functions, by event, function and end */
	u64 *cycles;			  /* by event: of all blocks, as shares are taken */

	u32_vector function_starts; /* indexes into `all`, and its end */
	struct throughput *throughputs;
};

void blocks_deinit(struct blocks *blocks);

/* Counts the instructions of every function that has blocks. */
void blocks_measure_throughput(struct blocks *blocks, const struct scan *scan, unsigned workers);

struct throughput blocks_throughput(const struct blocks *blocks, u32 event,
				    const struct place *place);

/* The order of `all`, as far as functions go. */
static inline int compare_block_function(const struct block_of_code *block, u32 event, u32 dso,
					 const struct symbol *symbol)
{
	return COMPARE(block->event, event) ?: COMPARE(block->dso, dso)
		       ?: COMPARE((uintptr_t)block->symbol, (uintptr_t)symbol);
}
