#include "profile/rows/name_tally.h"

static u32 event_in(const struct int_pair *sum)
{
	return sum->key >> 32;
}

static u32 dso_in(const struct int_pair *sum)
{
	return (u32)sum->key;
}

void name_tally_merge(struct name_tally *into, const struct name_tally *from)
{
	vector_for_each(sum, &from->sums.pairs)
		name_tally_add(into, event_in(sum), dso_in(sum), sum->value);
}

void name_tally_deinit(struct name_tally *tally)
{
	int_map_deinit(&tally->sums);
}

void name_tally_totals(const struct name_tally *tally, u64 *by_event)
{
	vector_for_each(sum, &tally->sums.pairs)
		by_event[event_in(sum)] += sum->value;
}

static int compare_causes(const void *a, const void *b)
{
	const struct name_culprit *left = a, *right = b;

	return strcmp(left->dso->path, right->dso->path) ?: COMPARE(left->gap, right->gap);
}

static int compare_periods(const void *a, const void *b)
{
	const struct name_culprit *left = a, *right = b;

	return COMPARE(right->period, left->period) ?: compare_causes(a, b);
}

name_culprits name_tally_culprits(const struct name_tally *tally, const struct scan *scan,
				  u32 event)
{
	name_culprits culprits = { 0 };
	size_t kept = 0;

	vector_for_each(sum, &tally->sums.pairs) {
		const struct dso *dso = scan->dsos.all.items[dso_in(sum)];

		if (event_in(sum) == event)
			*vector_extend(&culprits, 1) = (struct name_culprit){
				dso, binary_name_gap(binaries_get(scan->binaries, dso)), sum->value
			};
	}
	vector_sort(&culprits, compare_causes);
	vector_for_each(culprit, &culprits) {
		if (kept && !compare_causes(culprit, &culprits.items[kept - 1]))
			culprits.items[kept - 1].period += culprit->period;
		else
			culprits.items[kept++] = *culprit;
	}
	culprits.count = kept;
	vector_sort(&culprits, compare_periods);
	return culprits;
}
