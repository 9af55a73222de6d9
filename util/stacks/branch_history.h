/* A sample's last branches as the innermost frames of its stack: target, source, and so on back. */
#pragma once

#include "machine/locator.h"
#include "stacks/chain.h"

struct past_branch {
	const struct branch *branch;
	/* Of the loop that it led into: the turns that were left out, and their cycles. */
	u32 turns, turn_cycles;
};

typedef VECTOR(struct past_branch) past_branches;

/* All zeros is ready for use. The contents are those of the last sample. */
struct history {
	past_branches branches; /* newest first, with each loop once */
	u64_vector addresses;
	chain_runs runs;
};

/* Takes up to `limit` of the sample's branches. */
void history_read(struct history *history, const struct sample *sample, u32 limit);

/* The branches, followed by the callers in `chain` whose calls are not among them. */
const chain_runs *history_join(struct history *history, const chain_runs *chain,
			       struct locator *locator, const struct task *task,
			       enum cpu_mode mode);

void history_deinit(struct history *history);
