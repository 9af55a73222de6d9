#include "profile/rows/part_rows.h"

struct gatherer {
	const struct row_maker *maker;
	const struct row_options *options;
	struct part_rows *result;
	struct filter_cache filter_cache;
	bool filters;

	size_t count;
	u64 *entries;
	struct call_leaf leaves[TALLY_BATCH];
};

/* In place, since copying a structure that was just written field by field stalls. */
static ALWAYS_INLINE void write_point(struct point *point, const struct namer *namer,
				      const struct key_needs *needs,
				      const struct observations *part, u32 observation)
{
	const u64 present = namer->scan->layout.present;
	struct place *place = &point->place;

	*point = (struct point){ .part = part,
				 .observation = tally_entry(&part->tally, observation) };
	place->mode = kind_mode(point_facet(namer, point, FACET_KIND));
	if (present & BIT(FACET_DSO))
		place->dso = point_facet(namer, point, FACET_DSO);
	if (present & BIT(FACET_ADDRESS))
		place->address = point_facet(namer, point, FACET_ADDRESS);
	if (namer->scan->layout.unit == UNIT_BRANCH)
		place->mode = mode_of_dso(namer, place->dso, place->mode);
	if (needs->symbols)
		place->symbol = namer_symbol(namer, place->dso, place->address);
	if (needs->lines)
		place->source = place_source(namer, place);
}

struct point observation_point(const struct namer *namer, const struct key_needs *needs,
			       const struct observations *part, u32 observation)
{
	struct point point;

	write_point(&point, namer, needs, part, observation);
	return point;
}

static void flush(struct gatherer *gatherer)
{
	u32 ids[TALLY_BATCH];

	tally_add(&gatherer->result->rows, gatherer->entries, gatherer->count, ids);
	for (size_t i = 0; gatherer->options->leaves && i < gatherer->count; i++) {
		gatherer->leaves[i].row = ids[i];
		call_tree_add(&gatherer->result->tree, gatherer->leaves[i]);
	}
	gatherer->count = 0;
}

/* The kinds of filter that reject the point, as bits. */
static u32 rejections(struct gatherer *gatherer, const struct point *point)
{
	/* Guests are counted, but there are no maps to resolve them against. */
	if (point->place.mode == MODE_GUEST_KERNEL || point->place.mode == MODE_GUEST_USER)
		return UINT32_MAX;
	if (!gatherer->filters)
		return 0;

	const struct cell cell = row_cell(gatherer->maker, NULL, point);
	const u32 rejects =
		row_filter_rejects(gatherer->options->filter, &cell, &gatherer->filter_cache);
	/* The scan may not have found out where the samples of other tasks were. */
	gatherer->result->filters_passed |=
		~rejects & (rejects & TASK_FILTERS ? TASK_FILTERS : UINT32_MAX);
	return rejects;
}

static void count_doubts(struct part_rows *result, u32 event, const struct place *place, u64 period)
{
	if (!symbol_is_named(place->symbol))
		name_tally_add(&result->unnamed, event, place->dso, period);
	else if (place->symbol->contested)
		name_tally_add(&result->contested, event, place->dso, period);
}

bool point_is_unresolved(const struct namer *namer, const struct point *point)
{
	if (!symbol_is_named(point->place.symbol))
		return true;
	return namer->scan->layout.unit == UNIT_BRANCH &&
	       !(symbol_is_named(point_at(namer, point, SITE_FROM).place.symbol) &&
		 symbol_is_named(point_at(namer, point, SITE_SAMPLED).place.symbol));
}

static void gather(struct gatherer *gatherer, struct point *point, u32 observation)
{
	const struct row_maker *maker = gatherer->maker;
	const struct row_options *options = gatherer->options;
	struct part_rows *result = gatherer->result;
	struct cost cost = observation_cost(&maker->namer->scan->layout, point->observation);
	const struct total own = { cost, observation_latency(&maker->namer->scan->layout,
							     point->observation) };
	struct event_totals *totals = &result->totals[point_event(maker->namer, point)];

	if (options->hide_unresolved && point_is_unresolved(maker->namer, point))
		return;
	total_add(&totals->all, own);

	const u32 rejects = rejections(gatherer, point);
	if (rejects & ~options->waived_filters)
		return;
	total_add(&totals->eligible, own);
	if (!rejects) {
		total_add(&totals->unfiltered, own);
		if (options->needs.symbols)
			count_doubts(result, point_event(maker->namer, point), &point->place,
				     cost.period);
	}
	/* Totals count the samples, but a row counts its branches. */
	if (maker->namer->scan->layout.unit == UNIT_BRANCH)
		cost.samples = cost.period;

	if (maker->stacks || options->leaves)
		gatherer->leaves[gatherer->count] = (struct call_leaf){
			.cost = cost,
			.node = maker->stacks ? stack_names_apply(maker->stacks, point)
					      : EMPTY_STACK,
			.observation = observation,
		};
	row_write(maker, point, cost,
		  gatherer->entries + gatherer->count * tally_stride(maker->shape));
	gatherer->count++;
}

/* All the symbols first: those lookups miss the cache, and in a tight loop the misses overlap. */
static void gather_batch(struct gatherer *gatherer, const struct observations *part, u32 first)
{
	const u32 count = MIN(part->tally.count - first, TALLY_BATCH);
	struct point points[TALLY_BATCH];

	for (u32 i = 0; i < count; i++) {
		write_point(&points[i], gatherer->maker->namer, &gatherer->options->needs, part,
			    first + i);
		__builtin_prefetch(points[i].place.symbol);
	}
	for (u32 i = 0; i < count; i++)
		gather(gatherer, &points[i], first + i);
	flush(gatherer);
}

void event_totals_add(struct event_totals *sum, const struct event_totals *part)
{
	total_add(&sum->all, part->all);
	total_add(&sum->eligible, part->eligible);
	total_add(&sum->unfiltered, part->unfiltered);
}

void part_rows_init(struct part_rows *result, const struct row_maker *maker,
		    const struct row_options *options, const struct observations *part)
{
	const struct scan *scan = maker->namer->scan;
	struct gatherer gatherer = {
		.maker = maker,
		.options = options,
		.result = result,
		.filters = row_filter_kinds(options->filter),
		.entries = xcalloc(TALLY_BATCH, tally_stride(maker->shape) * sizeof(u64)),
	};

	*result = (struct part_rows){
		.totals = xcalloc(scan->events.count, sizeof(*result->totals)),
	};
	tally_init(&result->rows, maker->shape);
	for (u32 first = 0; first < part->tally.count; first += TALLY_BATCH)
		gather_batch(&gatherer, part, first);
	free(gatherer.entries);
	filter_cache_deinit(&gatherer.filter_cache);
	if (options->call_trees)
		call_tree_build(&result->tree, maker, part, &result->rows);
}

void part_rows_deinit(struct part_rows *result)
{
	tally_deinit(&result->rows);
	call_tree_deinit(&result->tree);
	free(result->totals);
	name_tally_deinit(&result->unnamed);
	name_tally_deinit(&result->contested);
}
