/* How much of a profile has no name, or a doubtful one, and in which DSOs. */
#pragma once

#include "base/int_map.h"
#include "profile/scan/scan.h"

/* Sums of periods by event and DSO. All zeros is empty. */
struct name_tally {
	struct int_map sums;
};

static inline void name_tally_add(struct name_tally *tally, u32 event, u32 dso, u64 period)
{
	*int_map_at(&tally->sums, (u64)event << 32 | dso, 0) += period;
}

void name_tally_merge(struct name_tally *into, const struct name_tally *from);
void name_tally_deinit(struct name_tally *tally);

/* Fills an array of zeros with the sum of each event. */
void name_tally_totals(const struct name_tally *tally, u64 *by_event);

/* The DSOs of one path that lack names for one reason. */
struct name_culprit {
	const struct dso *dso;
	enum name_gap gap;
	u64 period;
};

typedef VECTOR(struct name_culprit) name_culprits;

/* Those of one event, the largest first. */
name_culprits name_tally_culprits(const struct name_tally *tally, const struct scan *scan,
				  u32 event);
