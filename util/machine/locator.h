/*
 * One worker's window on the machine: from a sample to its task, and from an address to its
 * mapping. Samples come in runs that agree on both, so the answers are cached and the usual cost is
 * a few comparisons.
 */
#pragma once

#include "machine/machine.h"
#include "session/sample.h"

#define CACHED_TASKS 256
#define CACHED_RANGES 1024

struct cached_range {
	const struct maps *maps;
	u64 first, size;
	const struct mapping *mapping;
};

struct locator {
	struct machine *machine;
	struct task tasks[CACHED_TASKS];
	struct cached_range ranges[CACHED_RANGES];
};

struct locator *locator_create(struct machine *machine);
void locator_destroy(struct locator *locator);

void locator_load_task(struct locator *locator, const struct sample *sample, struct task *task);
void locator_load_range(const struct maps *maps, u64 address, struct cached_range *range);

/* Valid until the next call. */
static inline const struct task *locator_task(struct locator *locator, const struct sample *sample)
{
	struct task *task = &locator->tasks[(u32)sample->tid % CACHED_TASKS];

	if (unlikely(task->tid != sample->tid || task->pid != sample->pid ||
		     sample->when < task->valid.since || sample->when >= task->valid.until))
		locator_load_task(locator, sample, task);
	return task;
}

/* As maps_find(), through the cache. */
static inline const struct mapping *locator_mapping(struct locator *locator,
						    const struct maps *maps, u64 address)
{
	/* Small enough to part most neighbouring libraries; a large one takes a few slots. */
	const u64 region = address >> 18;
	struct cached_range *range =
		&locator->ranges[(region ^ region >> 26 ^ (uintptr_t)maps >> 4) % CACHED_RANGES];

	if (unlikely(range->maps != maps || address - range->first > range->size))
		locator_load_range(maps, address, range);
	return range->mapping;
}

/* Where addresses of this mode are looked up; NULL for hypervisor and guests. */
static inline const struct maps *task_maps(const struct task *task, enum cpu_mode mode)
{
	return mode == MODE_USER ? task->user : mode == MODE_KERNEL ? task->kernel : NULL;
}

/*
 * For an address that a sample mentions besides its ip. The sample's mode does not hold for those:
 * branches cross into the kernel and back, and the kernel touches the memory of users.
 */
static inline const struct mapping *locator_any_mapping(struct locator *locator,
							const struct task *task, enum cpu_mode mode,
							u64 address)
{
	if (mode == MODE_GUEST_KERNEL || mode == MODE_GUEST_USER)
		return NULL;
	/* Users first, since a kernel whose addresses were hidden is mapped over everything. */
	return locator_mapping(locator, task->user, address)
		       ?: locator_mapping(locator, task->kernel, address);
}
