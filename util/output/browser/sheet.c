#include "output/browser/sheet.h"

#define PREFETCH_DISTANCE 16

static const struct profile *source_of(const struct sheet *sheet)
{
	return sheet->sorting ? &sheet->sorting->profile : sheet->options->profile;
}

static u32 height_of(void *context, size_t item)
{
	struct tab *tab = context;
	const struct fold *fold = folds_at(&tab->folds, tab->lines.items[item]);

	return 1 + (fold ? fold->lines.count : 0);
}

static void open_tabs(struct sheet *sheet, size_t current)
{
	const struct profile *source = source_of(sheet);

	sheet->profile = *source;
	sheet->profile.totals = xcalloc(source->namer->scan->events.count, sizeof(*source->totals));
	sheet->builder = source->options.graphs ? graph_builder_create(source) : NULL;
	sheet->annotator = annotator_create(source->namer->scan->binaries, source->namer->sources,
					    sheet->options->annotation);
	vector_for_each(table, &source->tables)
		vector_push(&sheet->tabs,
			    (struct tab){ .folds = { .builder = sheet->builder,
						     .table = table,
						     .sibling_limit = sheet->style.graph.limit } });
	vector_for_each(tab, &sheet->tabs)
		tab->scroller = (struct scroller){ .height = height_of, .context = tab };
	sheet->tab = &sheet->tabs.items[current];
	sheet_refresh(sheet);
}

static void sorting_destroy(struct sorting *sorting)
{
	if (!sorting)
		return;
	profile_deinit(&sorting->profile);
	columns_deinit(&sorting->columns);
	free(sorting);
}

static void close_tabs(struct sheet *sheet)
{
	vector_for_each(tab, &sheet->tabs) {
		grid_deinit(&tab->grid);
		vector_deinit(&tab->lines);
		folds_deinit(&tab->folds);
	}
	vector_deinit(&sheet->tabs);
	graph_builder_destroy(sheet->builder);
	annotator_destroy(sheet->annotator);
	free(sheet->profile.totals);
	sorting_destroy(sheet->sorting);
}

void sheet_init(struct sheet *sheet, const struct browser_options *options)
{
	*sheet = (struct sheet){
		.options = options,
		.style = options->table,
		.callers_first = options->profile->options.stacks.callers_first,
		.relative = options->profile->options.relative,
	};
	open_tabs(sheet, 0);
}

void sheet_deinit(struct sheet *sheet)
{
	close_tabs(sheet);
	zooms_deinit(&sheet->zooms);
}

/* NO_ID if rows do not have it. */
static u32 latency_sum(const struct columns *columns)
{
	vector_for_each(column, &columns->shown)
		if (column->field == &field_latency)
			return column->sum;
	return NO_ID;
}

static void add_up_zoomed(const struct sheet *sheet, u32 member, struct event_totals *totals)
{
	const struct table *table = sheet->tab->grid.table;
	const u32_vector *lines = &sheet->tab->lines;
	const u32 latency = latency_sum(sheet->profile.options.columns);

	totals->unfiltered.cost = (struct cost){ 0 };
	if (latency != NO_ID)
		totals->unfiltered.latency = 0;
	for (size_t i = 0; i < lines->count; i++) {
		const struct row *row = table_line(table, lines->items[i])[member];

		if (i + PREFETCH_DISTANCE < lines->count)
			__builtin_prefetch(
				line_row(table_line(table, lines->items[i + PREFETCH_DISTANCE]))
					->sums);
		if (!row)
			continue;
		cost_add(&totals->unfiltered.cost,
			 (struct cost){ row->sums[SUM_PERIOD], row->sums[SUM_SAMPLES] });
		totals->unfiltered.latency += latency == NO_ID ? 0 : row->sums[latency];
	}
	totals->eligible = totals->unfiltered;
}

static void settle_totals(struct sheet *sheet)
{
	const u32_vector *events = &sheet->tab->grid.table->events;

	sheet->profile.options.relative = sheet->relative;
	sheet->tab->cost = (struct cost){ 0 };
	for (u32 member = 0; member < events->count; member++) {
		struct event_totals *totals = &sheet->profile.totals[events->items[member]];

		*totals = source_of(sheet)->totals[events->items[member]];
		if (sheet->zooms.count)
			add_up_zoomed(sheet, member, totals);
		cost_add(&sheet->tab->cost, totals->unfiltered.cost);
	}
}

static void apply_limit(struct sheet *sheet)
{
	u32_vector *lines = &sheet->tab->lines;
	size_t kept = 0;

	vector_for_each(line, lines)
		if (line_is_shown(&sheet->profile, sheet->tab->grid.table, *line,
				  sheet->style.percent_limit))
			lines->items[kept++] = *line;
	lines->count = kept;
}

static void find_line_again(struct tab *tab, u32 line)
{
	struct scroller *scroller = &tab->scroller;
	const size_t below_top = scroller->cursor.item - scroller->top.item;
	const size_t item = partition_point(tab->lines.count, i, tab->lines.items[i] < line);

	scroller->count = tab->lines.count;
	if (item == tab->lines.count || tab->lines.items[item] != line) {
		scroller->top = scroller->cursor = (struct position){ 0 };
		return;
	}
	scroller->cursor.item = item;
	scroller->top.item = item - MIN(item, below_top);
}

void sheet_refresh(struct sheet *sheet)
{
	struct tab *tab = sheet->tab;
	const u32 selected = tab->lines.count ? tab->lines.items[tab->scroller.cursor.item] : 0;

	if (!tab->grid.table)
		grid_init(&tab->grid, &sheet->profile, tab->folds.table, &sheet->style.grid);
	tab->lines.count = 0;
	zooms_select(&sheet->zooms, &sheet->profile, tab->grid.table, &tab->lines);
	settle_totals(sheet);
	apply_limit(sheet);
	find_line_again(tab, selected);

	struct graph_request request =
		graph_request_for(&sheet->profile, &sheet->style.graph, sheet_total(sheet));
	request.callers_first = sheet->callers_first;
	folds_set_request(&tab->folds, request);
}

static bool was_counted(const struct column *column, const struct browser_options *options)
{
	const struct facet_needs counted = options->counted.facets;
	const struct facet_needs needs =
		column->key ? column->key->needs.facets : column->field->needs;

	/* These also depend on what was set up for them before the scan. */
	if (needs.exact & BIT(FACET_TRACE) || column->key == &key_parent)
		return columns_have_key(options->profile->options.columns, column->key);
	if (column->field == &field_children && !(counted.exact & BIT(FACET_STACK)))
		return false;
	return !(needs.exact & ~counted.exact) &&
	       !(needs.first & ~(counted.exact | counted.first)) &&
	       !(needs.summed & ~counted.summed);
}

/* The name of a column that the scan cannot give, or NULL. */
static const char *first_uncounted(const struct columns *columns,
				   const struct browser_options *options)
{
	vector_for_each(column, &columns->shown)
		if (!was_counted(column, options))
			return column->key ? column->key->name : column->field->name;
	return NULL;
}

/* Rows must go on telling apart what is zoomed into, so those keys are kept. */
static void spell_out_keys(const struct sheet *sheet, const char *keys, struct text *sort)
{
	if (*keys == '+')
		text_printf(sort, "%s,",
			    sheet->profile.options.columns->sort_text
				    ?: sheet->options->columns.fields);
	text_add(sort, keys + (*keys == '+'));
	vector_for_each(zoom, &sheet->zooms)
		if (zoom->key)
			text_printf(sort, ",%s", zoom->key->name);
}

/* With NULL, shows the profile of the options. */
static void replace_profile(struct sheet *sheet, struct sorting *sorting)
{
	const size_t current = sheet->tab - sheet->tabs.items;
	struct profile_options options = sheet->options->profile->options;

	close_tabs(sheet);
	if (sorting) {
		options.columns = &sorting->columns;
		profile_init(&sorting->profile, sheet->options->profile->namer, &options);
	} else {
		zooms_carry_over(&sheet->zooms, sheet->options->profile);
	}
	sheet->sorting = sorting;
	sheet->style.grid.widths = NULL; /* they were meant for other columns */
	open_tabs(sheet, current);
}

static struct error *read_again(struct sheet *sheet, const struct column_request *request,
				const char *uncounted)
{
	const struct browser_options *options = sheet->options;

	if (!options->read_again)
		return error_new("samples were not counted by '%s'; start with --sort +%s",
				 uncounted, uncounted);
	TRY(options->read_again(options->context, request->sort, request->children));
	replace_profile(sheet, NULL);
	return NULL;
}

struct error *sheet_sort(struct sheet *sheet, const char *keys, bool children)
{
	CLEANUP(text_deinit) struct text sort = { 0 };
	struct column_request request = sheet->options->columns;
	struct sorting *sorting = xcalloc(1, sizeof(*sorting));

	spell_out_keys(sheet, keys, &sort);
	request.sort = text_string(&sort);
	request.fields = NULL;
	request.children = children;

	struct error *error = columns_init(&sorting->columns, &request);
	const char *uncounted = error ? NULL : first_uncounted(&sorting->columns, sheet->options);
	if (!error && !uncounted) {
		replace_profile(sheet, sorting);
		return NULL;
	}
	sorting_destroy(sorting);
	return error ?: read_again(sheet, &request, uncounted);
}

u64 sheet_total(const struct sheet *sheet)
{
	return profile_total(&sheet->profile, sheet->tab->grid.table->events.items[0]).period;
}

const struct row *sheet_row(const struct sheet *sheet)
{
	const struct tab *tab = sheet->tab;

	if (!tab->lines.count)
		return NULL;
	return line_row(table_line(tab->grid.table, tab->lines.items[tab->scroller.cursor.item]));
}

const struct place *sheet_place(const struct sheet *sheet)
{
	struct tab *tab = sheet->tab;
	const struct position cursor = tab->scroller.cursor;
	const struct columns *columns = sheet->profile.options.columns;

	if (cursor.line) {
		const struct fold *fold = folds_at(&tab->folds, tab->lines.items[cursor.item]);
		const struct fold_line *line = &fold->lines.items[cursor.line - 1];
		const u32 first = fold->graph.nodes.items[line->node].first_step;

		return &sheet->profile.stack_names.steps
				.items[fold->graph.steps.items[first + line->step]];
	}
	if (tab->lines.count &&
	    (columns_have_key(columns, &key_symbol) || columns_have_key(columns, &key_symoff)))
		return &sheet_row(sheet)->point.place;
	return NULL;
}
