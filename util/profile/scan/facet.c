#include "profile/scan/facet.h"

/* Lays the facets out from `offset` on, and returns the words that they take. */
static u32 place_facets(struct facet_layout *layout, u64 facets, size_t offset)
{
	size_t size = 0;

	/* The wide ones first, so that all are aligned. */
	for (unsigned facet = FACET_COUNT; facet--;) {
		if (!(facets & BIT(facet)))
			continue;
		layout->offsets[facet] = offset + size;
		size += facet >= FIRST_WIDE_FACET ? sizeof(u64) : sizeof(u32);
	}
	layout->present |= facets;
	return howmany(size, sizeof(u64));
}

struct facet_layout facet_layout_for(enum unit unit, struct facet_needs needs)
{
	struct facet_layout layout = { .unit = unit, .shape.sum_words = COST_WORDS };

	layout.shape.key_words = place_facets(&layout, needs.exact | BIT(FACET_KIND), 0);
	layout.shape.kept_words = place_facets(&layout, needs.first & ~layout.present,
					       (layout.shape.key_words + 1) * sizeof(u64));
	layout.shape.sum_words += !!(layout.present & BIT(FACET_PARALLELISM));
	layout.shape.sum_words +=
		place_facets(&layout, needs.summed, tally_stride(layout.shape) * sizeof(u64));
	return layout;
}
