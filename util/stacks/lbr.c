#include "stacks/lbr.h"

/* No report shows a deeper stack, and each sample moves all of the calls that are kept. */
#define STITCHED_LIMIT 8192

static struct lbr_thread *thread_at(struct lbr_stacks *stacks, u32 thread)
{
	while (stacks->threads.count <= thread)
		vector_push(&stacks->threads, (struct lbr_thread){ 0 });
	return &stacks->threads.items[thread];
}

/* How many of the thread's earlier calls lie outside the oldest call in `branches`. */
static size_t count_overwritten(const struct lbr_thread *thread, const struct branches *branches,
				u32 ring_size)
{
	if (!branches->count || branches->count > ring_size)
		return 0;

	const size_t oldest = branches->count - 1;
	const u64 slot = (branches->hardware_index + ring_size - oldest) % ring_size;
	const size_t earlier = (thread->hardware_index + ring_size - slot) % ring_size;

	if (earlier >= thread->recorded ||
	    memcmp(&thread->calls.items[earlier], &branches->items[oldest],
		   sizeof(struct branch)) != 0)
		return 0;
	return thread->calls.count - earlier - 1;
}

static struct branches stitch(struct lbr_thread *thread, const struct branches *branches,
			      u32 ring_size)
{
	const size_t kept = count_overwritten(thread, branches, ring_size);

	vector_reserve(&thread->calls, branches->count);

	struct branch *calls = thread->calls.items;
	if (branches->count) {
		memmove(calls + branches->count, calls + thread->calls.count - kept,
			kept * sizeof(*calls));
		memcpy(calls, branches->items, branches->count * sizeof(*calls));
	}
	thread->calls.count = MIN(branches->count + kept, STITCHED_LIMIT);
	thread->recorded = branches->count;
	thread->hardware_index = branches->hardware_index;
	return (struct branches){ .items = calls, .count = thread->calls.count };
}

struct words lbr_call_sites(struct lbr_stacks *stacks, u32 thread, const struct branches *branches)
{
	struct branches calls = *branches;

	if (stacks->ring_size && branches->hardware_index != UINT64_MAX)
		calls = stitch(thread_at(stacks, thread), branches, stacks->ring_size);

	stacks->call_sites.count = 0;
	for (size_t i = 0; i < calls.count; i++)
		vector_push(&stacks->call_sites, calls.items[i].from);
	return (struct words){ stacks->call_sites.items, stacks->call_sites.count };
}

void lbr_stacks_deinit(struct lbr_stacks *stacks)
{
	vector_for_each(thread, &stacks->threads)
		vector_deinit(&thread->calls);
	vector_deinit(&stacks->threads);
	vector_deinit(&stacks->call_sites);
}
