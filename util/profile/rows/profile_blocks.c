#include "profile/rows/profile_blocks.h"

static void timing_add(struct timing *sum, struct timing timing)
{
	sum->runs += timing.runs;
	sum->cycles += timing.cycles;
}

static struct block_of_code block_of(const struct namer *namer, const struct point *branch,
				     struct timing timing)
{
	const struct place *end = &branch->place;
	const u64 span = point_facet(namer, branch, FACET_BLOCK_SPAN);
	/* Code does not run from one function into the next: an interrupt has hidden a branch. */
	const bool has_start = span && span - 1 <= end->address - end->symbol->start;

	return (struct block_of_code){
		.event = point_event(namer, branch),
		.dso = end->dso,
		.symbol = end->symbol,
		.start = has_start ? end->address - (span - 1) : end->symbol->start,
		.end = end->address,
		.all = timing,
		.whole = has_start ? timing : (struct timing){ 0 },
	};
}

static void block_merge(struct block_of_code *block, const struct block_of_code *other)
{
	timing_add(&block->all, other->all);
	if (!other->whole.runs)
		return;
	if (!block->whole.runs || other->start < block->start) {
		block->start = other->start;
		block->whole = other->whole;
	} else if (other->start == block->start) {
		timing_add(&block->whole, other->whole);
	}
}

static void add_block(struct blocks *blocks, struct hash_index *index, struct block_of_code block)
{
	const struct block_of_code *all = blocks->all.items;
	const u64 hash = hash_mix(hash_mix(block.event, (uintptr_t)block.symbol), block.end);
	const u32 found = hash_index_find(
		index, hash, id,
		all[id].end == block.end &&
			!compare_block_function(&all[id], block.event, block.dso, block.symbol));

	if (found != NO_ID) {
		block_merge(&blocks->all.items[found], &block);
		return;
	}
	hash_index_add(index, hash, blocks->all.count);
	vector_push(&blocks->all, block);
}

static void add_part(struct blocks *blocks, struct hash_index *index, const struct profile *profile,
		     const struct observations *part)
{
	const struct namer *namer = profile->namer;
	struct key_needs needs = row_filter_needs(profile->options.filter);
	CLEANUP(filter_cache_deinit) struct filter_cache cache = { 0 };

	needs.symbols |= profile->options.hide_unresolved;
	for (u32 observation = 0; observation < part->tally.count; observation++) {
		const struct point point = observation_point(namer, &needs, part, observation);
		const struct timing timing = { point_facet(namer, &point, FACET_TIMED_SUM),
					       point_facet(namer, &point, FACET_CYCLE_SUM) };
		const struct cell cell = row_cell(&profile->maker, NULL, &point);
		const bool passes = !row_filter_rejects(profile->options.filter, &cell, &cache);

		if (profile->options.hide_unresolved && point_is_unresolved(namer, &point))
			continue;
		if (passes || !profile->options.relative)
			blocks->cycles[point_event(namer, &point)] += timing.cycles;
		if (!passes || !timing.runs)
			continue;

		const struct point branch = point_at(namer, &point, SITE_FROM);
		if (branch.place.symbol)
			add_block(blocks, index, block_of(namer, &branch, timing));
	}
}

static int compare_blocks(const void *left, const void *right)
{
	const struct block_of_code *a = left, *b = right;

	return compare_block_function(a, b->event, b->dso, b->symbol) ?: COMPARE(a->end, b->end);
}

void profile_sum_blocks(struct profile *profile)
{
	struct blocks *blocks = &profile->blocks;
	const struct scan *scan = profile->namer->scan;
	CLEANUP(hash_index_deinit) struct hash_index index = { 0 };

	*blocks = (struct blocks){ .cycles = xcalloc(scan->events.count, sizeof(u64)) };
	vector_for_each(part, &scan->parts)
		add_part(blocks, &index, profile, *part);
	vector_sort(&blocks->all, compare_blocks);
}
