/* Sets of integers, as ranges. All zeros is the empty set. */
#pragma once

#include "base/vector.h"

struct range {
	u64 first, last;
};

typedef VECTOR(struct range) range_vector;

/* Sorts them, and joins those that overlap. Call it after the last is added. */
void ranges_settle(range_vector *ranges);

static inline bool ranges_contain(const range_vector *ranges, u64 value)
{
	const size_t after = partition_point(ranges->count, i, ranges->items[i].first <= value);

	return after && value <= ranges->items[after - 1].last;
}
