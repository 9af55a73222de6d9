#include "stacks/branch_history.h"

/* A return address lies this close behind its call, at most. */
#define CALL_SIZE_LIMIT 8

static bool same_branch(const struct branch *a, const struct branch *b)
{
	return a->from == b->from && a->to == b->to;
}

/* How many of `next` repeat the last few that were kept. The end of the record may cut a turn. */
static size_t turn_length(const past_branches *kept, const struct branch *next, size_t count)
{
	for (size_t start = kept->count; start--;) {
		const size_t length = MIN(kept->count - start, count);
		size_t same = 0;

		while (same < length && same_branch(kept->items[start + same].branch, &next[same]))
			same++;
		if (same == length)
			return length;
	}
	return 0;
}

void history_read(struct history *history, const struct sample *sample, u32 limit)
{
	const struct branches *all = &sample->details->branches;
	/* Then the branches are the stack itself. */
	const bool are_calls = sample->event->attr.branch_sample_type & BRANCH_SAMPLE_CALL_STACK;
	const size_t count = are_calls ? 0 : MIN(all->count, limit);
	struct past_branch past = { 0 };
	u64 seen = 0; /* hashed sources, which spare most branches the search */

	history->branches.count = 0;
	for (size_t at = 0; at < count;) {
		const u64 mark = BIT(hash_mix(0, all->items[at].from) % 64);
		const size_t end = at + (seen & mark ? turn_length(&history->branches,
								   all->items + at, count - at)
						     : 0);

		if (end == at) {
			seen |= mark;
			past.branch = &all->items[at++];
			vector_push(&history->branches, past);
			past = (struct past_branch){ 0 };
			continue;
		}
		past.turns++;
		while (at < end)
			past.turn_cycles += BRANCH_CYCLES(all->items[at++].flags);
	}
}

/* Adds the addresses as runs, one for each stay in the kernel or outside it. */
static void add_runs(struct history *history, struct locator *locator, const struct task *task,
		     enum cpu_mode mode)
{
	vector_for_each(address, &history->addresses) {
		const struct maps *maps = locator_any_range(locator, task, mode, *address)->maps;

		if (!history->runs.count || vector_last(&history->runs).maps != maps)
			vector_push(&history->runs,
				    (struct chain_run){
					    .addresses = address,
					    .maps = maps,
					    .mode = maps == task->user ? MODE_USER : MODE_KERNEL,
				    });
		vector_last(&history->runs).count++;
	}
}

/* Whether a branch from `*age` on is the call that returns there. If so, moves `*age` past it. */
static bool finds_call(const past_branches *branches, size_t *age, u64 return_address)
{
	for (size_t i = *age; i < branches->count; i++) {
		if (return_address - branches->items[i].branch->from - 1 < CALL_SIZE_LIMIT) {
			*age = i + 1;
			return true;
		}
	}
	return false;
}

static void add_callers(struct history *history, const chain_runs *chain)
{
	bool is_leaf = true, overlaps = true;
	size_t age = 0;

	vector_for_each(whole, chain) {
		struct chain_run run = *whole;

		/* The sampled instruction came after the newest branch, and is the row itself. */
		while (run.count && overlaps) {
			overlaps = is_leaf || finds_call(&history->branches, &age, *run.addresses);
			is_leaf = false;
			run.addresses += overlaps;
			run.count -= overlaps;
		}
		chain_add(&history->runs, run);
	}
}

const chain_runs *history_join(struct history *history, const chain_runs *chain,
			       struct locator *locator, const struct task *task, enum cpu_mode mode)
{
	if (!history->branches.count)
		return chain;
	history->addresses.count = history->runs.count = 0;
	vector_for_each(past, &history->branches) {
		vector_push(&history->addresses, past->branch->to);
		vector_push(&history->addresses, past->branch->from);
	}
	add_runs(history, locator, task, mode);
	add_callers(history, chain);
	return &history->runs;
}

void history_deinit(struct history *history)
{
	vector_deinit(&history->branches);
	vector_deinit(&history->addresses);
	vector_deinit(&history->runs);
}
