/*
 * One worker's window on the machine: from a sample to its task, and from an address to its
 * mapping. Samples come in runs that agree on both, so the answers are cached and the usual cost is
 * a few comparisons.
 */
#pragma once

#include "machine/machine.h"
#include "session/format/sample.h"

#define CACHED_TASKS 256
#define CACHED_RANGES 1024

struct cached_task {
	/* A part of the task's validity that is quicker to test: some times within one batch. */
	u64 first_time, time_count;
	u32 batch;
	struct task task;
};

/* Where a range of addresses leads. */
struct cached_range {
	const struct maps *maps;
	u64 first, size;
	const struct mapping *mapping;
	u64 bias;
	u32 dso;
	bool marked; /* for the locator's owner; clear in a newly cached range */
};

struct locator {
	struct machine *machine;
	struct validity parallelism_valid;
	u32 parallelism;
	struct cached_task tasks[CACHED_TASKS];
	struct cached_range ranges[CACHED_RANGES];
};

struct locator *locator_create(struct machine *machine);
void locator_destroy(struct locator *locator);

void locator_load_task(struct locator *locator, const struct sample *sample,
		       struct cached_task *cached);
void locator_load_range(const struct maps *maps, u64 address, struct cached_range *range);

/* Valid until the next call. */
static inline const struct task *locator_task(struct locator *locator, const struct sample *sample)
{
	struct cached_task *cached = &locator->tasks[(u32)sample->tid % CACHED_TASKS];

	if (unlikely(cached->task.tid != sample->tid || cached->task.pid != sample->pid ||
		     cached->batch != sample->when.batch ||
		     sample->when.time - cached->first_time >= cached->time_count))
		locator_load_task(locator, sample, cached);
	return &cached->task;
}

static inline u32 locator_parallelism(struct locator *locator, const struct sample *sample)
{
	if (!validity_covers(locator->parallelism_valid, sample->when))
		locator->parallelism = machine_parallelism(locator->machine, sample->when,
							   &locator->parallelism_valid);
	return locator->parallelism;
}

/* As maps_find(), through the cache. Valid until the next call. */
static inline struct cached_range *locator_range(struct locator *locator, const struct maps *maps,
						 u64 address)
{
	/* Small enough to part most neighbouring libraries; a large one takes a few slots. */
	const u64 region = address >> 18;
	struct cached_range *range =
		&locator->ranges[(region ^ region >> 26 ^ (uintptr_t)maps >> 4) % CACHED_RANGES];

	if (unlikely(range->maps != maps || address - range->first > range->size))
		locator_load_range(maps, address, range);
	return range;
}

static inline const struct mapping *locator_mapping(struct locator *locator,
						    const struct maps *maps, u64 address)
{
	return locator_range(locator, maps, address)->mapping;
}

/* Where addresses of this mode are looked up; NULL for hypervisor and guests. */
static inline const struct maps *task_maps(const struct task *task, enum cpu_mode mode)
{
	/* Chosen without a branch, since the mode changes at random from sample to sample. */
	const struct maps *const spaces[] = { task->kernel, task->user };

	return mode - MODE_KERNEL < ARRAY_SIZE(spaces) ? spaces[mode - MODE_KERNEL] : NULL;
}

/*
 * For an address that a sample mentions besides its ip. The sample's mode does not hold for those:
 * branches cross into the kernel and back, and the kernel touches the memory of users.
 */
static inline struct cached_range *
locator_any_range(struct locator *locator, const struct task *task, enum cpu_mode mode, u64 address)
{
	if (mode == MODE_GUEST_KERNEL || mode == MODE_GUEST_USER)
		return locator_range(locator, NULL, address);

	/* Users first, since a kernel whose addresses were hidden is mapped over everything. */
	struct cached_range *range = locator_range(locator, task->user, address);
	return range->mapping ? range : locator_range(locator, task->kernel, address);
}
