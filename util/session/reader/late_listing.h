/*
 * With --overwrite or --tail-synthesize, the recorder lists the mappings of each process after the
 * samples, and without times. Taken as true from the start, they would name the samples of whatever
 * was at their addresses before. So each counts from the kernel's record of it, or of the exec that
 * came before it, if there is one.
 */
#pragma once

#include "base/int_map.h"
#include "session/format/header.h"
#include "session/reader/order.h"

/* All zeros until it has begun. */
struct late_listing {
	const struct header *header;
	u32 round;		/* in which `changes` was last filled */
	struct int_map changes; /* times, by process, address and file */
};

/*
 * From when a record counts that has no time and follows samples. `order` has the records before it
 * that have yet to take effect.
 */
u64 late_listing_time(struct late_listing *listing, const struct header *header,
		      const struct order *order, const struct record *record);

void late_listing_deinit(struct late_listing *listing);
