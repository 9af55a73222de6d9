/* What keys look at: an observation, seen at its own place in the code or at one of its callers. */
#pragma once

#include "profile/namer.h"

struct point {
	const struct observations *part;
	const u64 *observation;
	struct place place;
};

static inline u64 point_facet(const struct namer *namer, const struct point *point,
			      enum facet facet)
{
	return facet_get(&namer->scan->layout, point->observation, facet);
}

static inline const struct machine *point_machine(const struct point *point)
{
	return &point->part->recording->machine;
}

/* The index in the scan's `events`. */
static inline u32 point_event(const struct namer *namer, const struct point *point)
{
	const u32 own_index = kind_event(point_facet(namer, point, FACET_KIND));

	return point->part->recording->merged_events.items[own_index];
}

/* Interned: equal names are equal pointers. */
static inline const char *point_comm(const struct namer *namer, const struct point *point)
{
	return threads_comm(&point_machine(point)->threads, point_facet(namer, point, FACET_COMM));
}

static inline const struct thread *point_thread(const struct namer *namer,
						const struct point *point)
{
	return &point_machine(point)->threads.all.items[point_facet(namer, point, FACET_THREAD)];
}
