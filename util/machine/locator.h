/*
 * One worker's window on the machine: from a sample to its task, and from an address to its
 * mapping. Samples come in runs that agree on both, so the answers are cached and the usual cost is
 * a few comparisons.
 */
#pragma once

#include "machine/machine.h"
#include "machine/maps.h"
#include "session/sample.h"

/* What a sample saw of its thread. It holds for moments from `since` to before `until`. */
struct task {
	moment since, until;
	s32 pid, tid;
	u32 thread; /* for machine_thread() */
	u32 comm;   /* for machine_comm() */
	const struct maps *user;
	const struct maps *before_exec; /* the old program, whose frames a sample in execve has */
	const struct maps *kernel;
	const struct origin *origin; /* never NULL */
};

struct locator;

struct locator *locator_create(struct machine *machine);
void locator_destroy(struct locator *locator);

/* Valid until the next call. */
const struct task *locator_task(struct locator *locator, const struct sample *sample);

/* As maps_find(), through the cache. */
const struct mapping *locator_mapping(struct locator *locator, const struct maps *maps,
				      u64 address);

/* Where addresses of this mode are looked up; NULL for hypervisor and guests. */
static inline const struct maps *task_maps(const struct task *task, enum cpu_mode mode)
{
	return mode == MODE_USER ? task->user : mode == MODE_KERNEL ? task->kernel : NULL;
}
