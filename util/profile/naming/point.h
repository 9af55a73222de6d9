/* What keys look at: an observation, seen at its own place in the code or at one of its callers. */
#pragma once

#include "profile/naming/namer.h"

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

/* The same observation at another of its addresses, with the symbol but without the source. */
struct point point_at(const struct namer *namer, const struct point *point, enum site site);

/* The same observation where its sample was taken. */
static inline struct point point_as_sampled(const struct namer *namer, const struct point *point)
{
	return namer->scan->layout.unit == UNIT_BRANCH ? point_at(namer, point, SITE_SAMPLED)
						       : *point;
}

/* The absolute address of its site. */
u64 point_ip(const struct namer *namer, const struct point *point);

/* The space that a DSO lies in. Of an address that is not mapped, only the sample's is known. */
enum cpu_mode mode_of_dso(const struct namer *namer, u32 dso, enum cpu_mode of_sample);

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
