/* For each observation with a history, what its samples say about each branch of it. */
#pragma once

#include "stacks/branch_history.h"

struct branch_sums {
	u64 kinds; /* all that were seen, as bits */
	u64 predicted, aborts, cycles;
	u64 turns, turn_cycles;
};

/* All zeros is empty. */
struct history_sums {
	VECTOR(struct branch_sums) all;
	VECTOR(size_t) starts; /* by observation */
};

/* Observations must first come in the order of their ids, and each always with the same count. */
void history_sums_add(struct history_sums *sums, u32 observation,
		      const struct past_branch *branches, size_t count);
void history_sums_deinit(struct history_sums *sums);

/* Newest first. The observation's FACET_HISTORY_LENGTH says how many there are. */
static inline const struct branch_sums *history_sums_of(const struct history_sums *sums,
							u32 observation, size_t age)
{
	return &sums->all.items[sums->starts.items[observation] + age];
}

static inline void branch_sums_add(struct branch_sums *sum, const struct branch_sums *more)
{
	sum->kinds |= more->kinds;
	sum->predicted += more->predicted;
	sum->aborts += more->aborts;
	sum->cycles += more->cycles;
	sum->turns += more->turns;
	sum->turn_cycles += more->turn_cycles;
}
