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
				struct task *task)
{
	*task = machine_task(locator->machine, sample->pid, sample->tid, sample->when);
}

NOINLINE void locator_load_range(const struct maps *maps, u64 address, struct cached_range *range)
{
	const struct map_range found = maps_find(maps, address);

	*range =
		(struct cached_range){ maps, found.first, found.last - found.first, found.mapping };
}
