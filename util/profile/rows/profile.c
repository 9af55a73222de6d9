#include "profile/rows/profile.h"

#include "profile/rows/profile_blocks.h"
#include "profile/rows/table.h"

static bool has_call_trees(const struct profile_options *options)
{
	return options->graphs || options->columns->children;
}

/* What filters need to see of a branch, besides its target. */
static u64 branch_filter_facets(const struct profile_options *options)
{
	const struct row_filter *filter = options->filter;
	u64 facets = filter->addresses.count ? BIT(FACET_SAMPLED_IP) : 0;

	if (filter->dsos.text)
		facets |= BIT(FACET_SAMPLED_DSO);
	if (filter->symbols.text || options->hide_unresolved)
		facets |= BIT(FACET_SAMPLED_DSO) | BIT(FACET_SAMPLED_ADDRESS);
	if (options->hide_unresolved)
		facets |= BIT(FACET_FROM_DSO) | BIT(FACET_FROM_ADDRESS);
	return facets;
}

struct key_needs profile_needs(const struct profile_options *options)
{
	struct key_needs needs = row_filter_needs(options->filter);

	key_needs_add(&needs, &options->columns->needs);
	if (options->histories)
		needs.facets.exact |= BIT(FACET_STACK) | BIT(FACET_HISTORY_LENGTH);
	if (options->blocks)
		key_needs_add(&needs, &key_ipc_lbr.needs);
	if (options->columns->unit == UNIT_BRANCH)
		needs.facets.exact |= branch_filter_facets(options);
	if (options->hide_unresolved || options->counts_unnamed)
		key_needs_add(&needs, &key_symbol.needs);
	if (has_call_trees(options) || options->stacks.ignore_callees)
		needs.facets.exact |= BIT(FACET_STACK);
	if (options->keeps_stacks && options->has_stacks)
		needs.facets.exact |= BIT(FACET_STACK);
	if (options->keeps_stacks == STACKS_OF_KEYS_BY_THREAD)
		key_needs_add(&needs, &key_pid.needs);
	if (options->keeps_stacks == STACKS_OF_ADDRESSES)
		key_needs_add(&needs, &key_symbol.needs);
	if (options->graphs)
		needs.facets.first |= BIT(FACET_THREAD); /* for the order of callers and callees */
	return needs;
}

static void look_up_lines(struct namer *namer, unsigned workers)
{
	vector_for_each(part, &namer->scan->parts) {
		for (u32 id = 0; id < (*part)->tally.count; id++) {
			const struct point own =
				observation_point(namer, &(struct key_needs){ 0 }, *part, id);

			namer_ask_source(namer, own.place.dso, own.place.address);
			if (namer->scan->layout.present & BIT(FACET_FROM_ADDRESS))
				namer_ask_source(namer, point_facet(namer, &own, FACET_FROM_DSO),
						 point_facet(namer, &own, FACET_FROM_ADDRESS));
		}
	}
	namer_answer_sources(namer, SOURCE_LINES, workers);
}

/* A caller's row needs the samples of its callees. */
static u32 waived_filters(const struct profile_options *options)
{
	return profile_searches_rows(options) ? BIT(FILTER_SUBSTRING) : 0;
}

static void gather_part(void *context, size_t index, unsigned worker UNUSED)
{
	struct profile *profile = context;
	const struct row_options options = {
		.filter = profile->options.filter,
		.waived_filters = profile->waived_filters,
		.needs = profile_needs(&profile->options),
		.hide_unresolved = profile->options.hide_unresolved,
		.call_trees = has_call_trees(&profile->options),
		.leaves = has_call_trees(&profile->options) || profile->options.keeps_stacks,
	};

	part_rows_init(&profile->parts.items[index], &profile->maker, &options,
		       profile->namer->scan->parts.items[index]);
}

static void merge_chain_lengths(const struct profile *profile)
{
	vector_for_each(part, &profile->parts) {
		for (u32 id = 0; id < part->tree.rows.count; id++) {
			const struct tally_ref first = part->rows.firsts[id];
			u32 *longest = &profile->parts.items[first.tally]
						.tree.rows.items[first.id]
						.longest_chain;

			*longest = MAX(*longest, part->tree.rows.items[id].longest_chain);
		}
	}
}

static void merge_parts(struct profile *profile)
{
	const struct scan *scan = profile->namer->scan;
	VECTOR(struct tally *) tallies = { 0 };

	profile->totals = xcalloc(scan->events.count, sizeof(*profile->totals));
	profile->unmatched_filters = row_filter_kinds(profile->options.filter);
	vector_for_each(part, &profile->parts) {
		for (size_t event = 0; event < scan->events.count; event++)
			event_totals_add(&profile->totals[event], &part->totals[event]);
		name_tally_merge(&profile->unnamed, &part->unnamed);
		name_tally_merge(&profile->contested, &part->contested);
		profile->unmatched_filters &= ~part->filters_passed;
		vector_push(&tallies, &part->rows);
	}
	tallies_merge(tallies.items, tallies.count, profile->options.workers);
	vector_deinit(&tallies);
	merge_chain_lengths(profile);
}

static void gather_rows(struct profile *profile, const struct namer *namer,
			const struct stack_names *stacks)
{
	const size_t part_count = namer->scan->parts.count;

	profile->maker = row_maker_for(namer, stacks, profile->options.columns);
	if (part_count)
		vector_extend(&profile->parts, part_count);
	parallel_for(profile->options.workers, part_count, gather_part, profile);
	merge_parts(profile);
	tables_build(profile);
}

void profile_init(struct profile *profile, struct namer *namer,
		  const struct profile_options *options)
{
	const struct key_needs needs = profile_needs(options);
	const bool has_stacks = needs.facets.exact & BIT(FACET_STACK);

	*profile = (struct profile){ .options = *options,
				     .namer = namer,
				     .waived_filters = waived_filters(options) };
	if (has_stacks) {
		struct stack_naming naming = options->stacks;

		naming.lines = needs.lines && (options->columns->children ||
					       options->keeps_stacks || naming.ignore_callees);
		naming.hide_unresolved = options->hide_unresolved;
		naming.inline_frames &=
			has_call_trees(options) ||
			(options->keeps_stacks && options->keeps_stacks != STACKS_OF_ADDRESSES);
		naming.steps = has_call_trees(options);
		if (!needs.parents)
			naming.parent = NULL;
		stack_names_init(&profile->stack_names, namer, &naming, options->workers);
	}
	if (needs.lines)
		look_up_lines(namer, options->workers);
	gather_rows(profile, namer, has_stacks ? &profile->stack_names : NULL);
	if (needs.facets.exact & BIT(FACET_BLOCK_SPAN)) {
		profile_sum_blocks(profile);
		profile->maker.blocks = &profile->blocks;
	}
	if (columns_have_key(options->columns, &key_ipc_lbr))
		blocks_measure_throughput(&profile->blocks, namer->scan, options->workers);
}

void profile_init_coarser(struct profile *profile, const struct profile *whole,
			  const struct columns *columns)
{
	*profile = (struct profile){ .options = whole->options,
				     .namer = whole->namer,
				     .waived_filters = whole->waived_filters };
	profile->options.columns = columns;
	profile->options.graphs = false;
	gather_rows(profile, whole->namer, whole->maker.stacks);
	profile->maker.blocks = whole->maker.blocks;
}

void profile_deinit(struct profile *profile)
{
	vector_for_each(table, &profile->tables) {
		vector_deinit(&table->events);
		vector_deinit(&table->cells);
		vector_deinit(&table->unsorted);
	}
	vector_for_each(part, &profile->parts)
		part_rows_deinit(part);
	vector_deinit(&profile->tables);
	vector_deinit(&profile->parts);
	blocks_deinit(&profile->blocks);
	stack_names_deinit(&profile->stack_names);
	free(profile->totals);
	name_tally_deinit(&profile->unnamed);
	name_tally_deinit(&profile->contested);
}

const struct row *profile_find_row(const struct profile *profile, const u64 *key)
{
	for (const struct part_rows *part = profile->parts.items;; part++) {
		const u32 id = tally_find(&part->rows, key);

		if (id != NO_ID)
			return row_at(&part->rows, id);
	}
}

u32 profile_longest_chain(const struct profile *profile, const struct row *row)
{
	for (const struct part_rows *part = profile->parts.items;; part++) {
		const u32 id = tally_id_of(&part->rows, row_key(&part->rows, row));

		if (id != NO_ID)
			return part->tree.rows.items[id].longest_chain;
	}
}

const struct call_row *profile_call_row(const struct profile *profile, size_t part,
					const struct row *row)
{
	const struct part_rows *own = &profile->parts.items[part];
	const u32 id = tally_find(&own->rows, row_key(&own->rows, row));

	return id < own->tree.rows.count ? &own->tree.rows.items[id] : NULL;
}

bool row_reaches_limit(const struct profile *profile, const struct row *row, u32 event,
		       double percent_limit)
{
	if (percent_limit <= 0)
		return true;

	const u64 period =
		row ? row->sums[profile->options.columns->children ? SUM_CHILDREN : SUM_PERIOD] : 0;
	/* In perf's precision, so that the same rows are on the edge. */
	return (float)percent_of(period, profile_total(profile, event).period) >=
	       (float)percent_limit;
}
