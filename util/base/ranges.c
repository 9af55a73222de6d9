#include "base/ranges.h"

static int compare_ranges(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return COMPARE(a->first, b->first);
}

void ranges_settle(range_vector *ranges)
{
	size_t kept = 0;

	vector_sort(ranges, compare_ranges);
	vector_for_each(range, ranges) {
		if (kept && range->first <= ranges->items[kept - 1].last)
			ranges->items[kept - 1].last =
				MAX(ranges->items[kept - 1].last, range->last);
		else
			ranges->items[kept++] = *range;
	}
	ranges->count = kept;
}
