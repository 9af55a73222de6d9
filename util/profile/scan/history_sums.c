#include "profile/scan/history_sums.h"

#include "profile/scan/branch_kinds.h"

void history_sums_add(struct history_sums *sums, u32 observation,
		      const struct past_branch *branches, size_t count)
{
	const bool is_new = observation == sums->starts.count;

	if (is_new)
		vector_push(&sums->starts, sums->all.count);
	for (size_t age = 0; age < count; age++) {
		const struct past_branch *past = &branches[age];
		const struct branch_sums once = {
			.kinds = branch_kinds_of(past->branch),
			.predicted = !!(past->branch->flags & BRANCH_PREDICTED),
			.aborts = !!(past->branch->flags & BRANCH_ABORT),
			.cycles = BRANCH_CYCLES(past->branch->flags),
			.turns = past->turns,
			.turn_cycles = past->turn_cycles,
		};

		if (is_new)
			vector_push(&sums->all, once);
		else
			branch_sums_add(&sums->all.items[sums->starts.items[observation] + age],
					&once);
	}
}

void history_sums_deinit(struct history_sums *sums)
{
	vector_deinit(&sums->all);
	vector_deinit(&sums->starts);
}
