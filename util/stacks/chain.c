#include "stacks/chain.h"

static enum cpu_mode mode_after(u64 mark)
{
	switch (mark) {
	case CHAIN_KERNEL:
		return MODE_KERNEL;
	case CHAIN_USER:
	case CHAIN_USER_DEFERRED:
		return MODE_USER;
	case CHAIN_HYPERVISOR:
		return MODE_HYPERVISOR;
	case CHAIN_GUEST:
	case CHAIN_GUEST_KERNEL:
		return MODE_GUEST_KERNEL;
	case CHAIN_GUEST_USER:
		return MODE_GUEST_USER;
	default:
		return MODE_UNKNOWN;
	}
}

void chain_add_recorded(chain_runs *chain, struct words words)
{
	enum cpu_mode mode = MODE_USER;

	for (size_t start = 0; start < words.count && mode != MODE_UNKNOWN;) {
		const unaligned_u64 *first = words.items + start;
		u32 count = 0;

		while (start + count < words.count && first[count] < CHAIN_MARKS)
			count++;
		if (!count) {
			mode = mode_after(words.items[start++]);
			continue;
		}
		/* Each mode starts with the instruction that was interrupted. */
		chain_add(chain, (struct chain_run){ first, .count = 1, mode });
		chain_add(chain, (struct chain_run){ first + 1, .count = count - 1, mode, true });
		start += count;
	}
}

size_t chain_user_start(const chain_runs *chain)
{
	size_t start = 0;

	while (start < chain->count && chain->items[start].mode != MODE_USER)
		start++;
	return start;
}

void chain_limit(chain_runs *chain, u32 depth)
{
	size_t kept = 0;

	for (; kept < chain->count && depth; kept++) {
		struct chain_run *run = &chain->items[kept];

		run->count = MIN(run->count, depth);
		depth -= run->count;
	}
	chain->count = kept;
}
