#include "machine/locator.h"

struct locator *locator_create(struct machine *machine)
{
	struct locator *locator = xcalloc(1, sizeof(*locator));

	locator->machine = machine;
	return locator;
}

void locator_destroy(struct locator *locator)
{
	free(locator);
}

NOINLINE void locator_load_task(struct locator *locator, const struct sample *sample,
				struct cached_task *cached)
{
	const struct task *task = &cached->task;
	const u32 batch = sample->when.batch;

	if (task->tid != sample->tid || task->pid != sample->pid ||
	    !validity_covers(task->valid, sample->when))
		cached->task =
			machine_task(locator->machine, sample->pid, sample->tid, sample->when);

	/* At the very time of a change, the position decides; that is left to the test above. */
	const u64 first = task->valid.since.batch < batch ? 0 : task->valid.since.time + 1;
	const u64 end = task->valid.until.batch > batch ? UINT64_MAX : task->valid.until.time;
	cached->batch = batch;
	cached->first_time = first;
	cached->time_count = end > first ? end - first : 0;
}

NOINLINE void locator_load_range(const struct maps *maps, u64 address, struct cached_range *range)
{
	const struct map_range found = maps_find(maps, address);

	*range = (struct cached_range){
		.maps = maps,
		.first = found.first,
		.size = found.last - found.first,
		.mapping = found.mapping,
		.bias = found.mapping ? found.mapping->bias : 0,
		.dso = found.mapping ? found.mapping->dso->id : DSO_UNMAPPED_ID,
	};
}
