/*
 * Lines are sorted by the first criterion, then each run of ties by the next, and so on. Every sort
 * is on integers; texts are compared only to rank the distinct ones of a run.
 */
#include "profile/table.h"

#include "base/sort.h"

/* Runs of ties are handed to the workers in pieces of about this many lines. */
#define LINES_PER_TASK 4096

enum criterion_kind {
	BY_SUM,
	BY_TEXT,
	BY_NUMBER,
	BY_ADDRESS,
	BY_RANK,
};

struct criterion {
	enum criterion_kind kind;
	const struct key *key;
	u32 member, sum;
	bool then_by_depth;
};

struct sorter {
	const struct profile *profile;
	const struct table *table;
	VECTOR(struct criterion) criteria;
	struct sort_item *items;
	VECTOR(size_t) task_starts;
};

struct run {
	struct sort_item *items;
	size_t count;
};

static const struct row *row_of(const struct sorter *sorter, const struct sort_item *item)
{
	return line_row(table_line(sorter->table, item->id));
}

static ALWAYS_INLINE u64 value_of(const struct sorter *sorter, const struct criterion *criterion,
				  const struct sort_item *item)
{
	if (criterion->kind == BY_SUM) {
		const struct row *row = table_line(sorter->table, item->id)[criterion->member];

		return ~(row ? row->sums[criterion->sum] : 0);
	}

	const struct row *row = row_of(sorter, item);
	if (criterion->kind == BY_ADDRESS)
		return signed_order((s64)row->point.place.address);
	if (criterion->kind == BY_RANK)
		return row->rank;

	const struct cell cell = row_cell(&sorter->profile->maker, criterion->key, &row->point);
	const struct sort_value value = criterion->key->order(&cell);
	return criterion->kind == BY_TEXT ? (uintptr_t)value.text : value.number;
}

/* Turns keys that are pointers to texts into the ranks of those texts. NULL comes last. */
static void rank_texts(struct run run)
{
	struct int_map ids = { 0 };
	VECTOR(struct pool_entry) texts = { 0 };
	VECTOR(struct sort_item) distinct = { 0 };
	u64 previous_text = 0, previous_id = NO_ID;

	for (struct sort_item *item = run.items; item < run.items + run.count; item++) {
		if (item->key != previous_text) {
			previous_text = item->key;
			previous_id = item->key ? *int_map_at(&ids, item->key, texts.count) : NO_ID;
		}
		if (previous_id == texts.count) {
			const char *text = (const char *)(uintptr_t)item->key;

			vector_push(&distinct, (struct sort_item){ .id = texts.count });
			vector_push(&texts, (struct pool_entry){ text, strlen(text) });
		}
		item->key = previous_id;
	}
	if (texts.count > 1) {
		sort_by_text(distinct.items, distinct.count, texts.items);
		vector_for_each(text, &distinct)
			ids.pairs.items[text->id].value = text->key;
		for (struct sort_item *item = run.items; item < run.items + run.count; item++)
			item->key =
				item->key == NO_ID ? texts.count : ids.pairs.items[item->key].value;
	}
	int_map_deinit(&ids);
	vector_deinit(&texts);
	vector_deinit(&distinct);
}

static void sort_run(const struct sorter *sorter, const struct criterion *criterion, struct run run)
{
	for (size_t i = 0; i < run.count; i++) {
		if (i + 2 * ROW_PREFETCH_DISTANCE < run.count && criterion->kind != BY_SUM)
			rows_prefetch(row_of(sorter, &run.items[i + 2 * ROW_PREFETCH_DISTANCE]),
				      row_of(sorter, &run.items[i + ROW_PREFETCH_DISTANCE]));
		run.items[i].key = value_of(sorter, criterion, &run.items[i]);
	}
	if (criterion->kind == BY_TEXT)
		rank_texts(run);
	if (criterion->kind == BY_TEXT && criterion->key->sorts_by & SORTS_TEXT_BACKWARDS)
		for (size_t i = 0; i < run.count; i++)
			run.items[i].key = ~run.items[i].key;
	radix_sort(run.items, run.count);
}

static u32 longest_chain(const struct profile *profile, const struct row *row)
{
	const bool callers_first = profile->options.stacks.callers_first;
	u32 longest = 0;

	for (size_t part = 0; part < profile->parts.count; part++) {
		const struct call_row *own = profile_call_row(profile, part, row);

		if (own)
			longest = MAX(MAX(longest, own->longest_own),
				      callers_first ? own->longest_to_leaf : own->longest_to_root);
	}
	return callers_first ? ~longest : longest;
}

/* Puts callers above their callees, among the lines of each thread, in the places those lines have.
 */
static void sort_by_depth(const struct sorter *sorter, struct run run)
{
	const struct namer *namer = sorter->profile->maker.namer;
	CLEANUP(free_pointer) struct sort_item *places = xcalloc(run.count, sizeof(*places));
	CLEANUP(free_pointer) struct sort_item *lines = xcalloc(run.count, sizeof(*lines));

	for (u32 i = 0; i < run.count; i++) {
		const struct row *row = row_of(sorter, &run.items[i]);
		const u64 tid = (u32)point_thread(namer, &row->point)->tid;

		places[i] = (struct sort_item){ tid, i };
		lines[i] = (struct sort_item){ tid << 32 | longest_chain(sorter->profile, row),
					       run.items[i].id };
	}
	radix_sort(places, run.count);
	radix_sort(lines, run.count);
	for (size_t i = 0; i < run.count; i++)
		run.items[places[i].id].id = lines[i].id;
}

static size_t tie_length(struct run run, size_t start)
{
	size_t end = start + 1;

	while (end < run.count && run.items[end].key == run.items[start].key)
		end++;
	return end - start;
}

/* The run is sorted by this criterion; sorts its ties by those that follow. */
static void break_ties(const struct sorter *sorter, const struct criterion *criterion,
		       struct run run)
{
	if (criterion == &vector_last(&sorter->criteria))
		return;
	for (size_t start = 0; start < run.count;) {
		const struct run ties = { run.items + start, tie_length(run, start) };

		start += ties.count;
		if (ties.count == 1)
			continue;
		sort_run(sorter, criterion + 1, ties);
		break_ties(sorter, criterion + 1, ties);
		if (criterion->then_by_depth)
			sort_by_depth(sorter, ties);
	}
}

static void break_ties_task(void *context, size_t index, unsigned worker UNUSED)
{
	const struct sorter *sorter = context;
	/* The longest runs are those of the cheapest lines, so start from the end. */
	const size_t *start = &vector_last(&sorter->task_starts) - 1 - index;

	break_ties(sorter, sorter->criteria.items,
		   (struct run){ sorter->items + start[0], start[1] - start[0] });
}

static void add_criteria(struct sorter *sorter, const struct column *column)
{
	if (column->key) {
		if (column->key->sorts_by & SORTS_BY_TEXT)
			vector_push(&sorter->criteria,
				    (struct criterion){ .kind = BY_TEXT, .key = column->key });
		if (column->key->sorts_by & SORTS_BY_NUMBER)
			vector_push(&sorter->criteria,
				    (struct criterion){ .kind = BY_NUMBER, .key = column->key });
		return;
	}

	if (column->sum == NO_ID || column->field->style == FIELD_BREAKDOWN ||
	    column->field->style == FIELD_FIGURE)
		return;

	const bool with_children = column->field->with_children;
	const u32 first = sorter->table->sort_member;
	struct criterion criterion = {
		.kind = BY_SUM,
		.member = first,
		.sum = column->sum,
		.then_by_depth = with_children && sorter->profile->options.graphs,
	};

	vector_push(&sorter->criteria, criterion);
	/* As in perf, a leader that does not come first breaks no ties. */
	for (criterion.member = 1; !with_children && criterion.member < sorter->table->events.count;
	     criterion.member++)
		if (criterion.member != first)
			vector_push(&sorter->criteria, criterion);
}

static void choose_criteria(struct sorter *sorter)
{
	const struct columns *columns = sorter->profile->options.columns;

	vector_for_each(column, &columns->order)
		add_criteria(sorter, column);
	/* Lines may still tie, as unnamed addresses and functions of one name do. */
	vector_push(&sorter->criteria, (struct criterion){ .kind = BY_ADDRESS });
	add_criteria(sorter, &(struct column){ .key = &key_dso });
	vector_push(&sorter->criteria, (struct criterion){ .kind = BY_RANK });
}

static void rearrange(struct table *table, struct run order)
{
	const size_t members = table->events.count;
	row_vector sorted = { 0 };

	vector_reserve(&sorted, table->cells.count);
	for (size_t i = 0; i < order.count; i++)
		for (size_t member = 0; member < members; member++)
			sorted.items[sorted.count++] = table_line(table, order.items[i].id)[member];
	vector_deinit(&table->cells);
	table->cells = sorted;
}

void table_sort(const struct profile *profile, struct table *table)
{
	const size_t size = table_lines(table) * sizeof(struct sort_item);
	const struct run all = { bulk_zeroed(size), table_lines(table) };
	struct sorter sorter = { .profile = profile, .table = table, .items = all.items };

	choose_criteria(&sorter);
	for (u32 line = 0; line < all.count; line++)
		all.items[line].id = line;
	sort_run(&sorter, sorter.criteria.items, all);

	vector_push(&sorter.task_starts, 0);
	for (size_t end = 0; end < all.count;) {
		end = MIN(end + LINES_PER_TASK, all.count) - 1;
		end += tie_length(all, end);
		vector_push(&sorter.task_starts, end);
	}
	parallel_for(profile->options.workers, sorter.task_starts.count - 1, break_ties_task,
		     &sorter);

	rearrange(table, all);
	bulk_free(all.items, size);
	vector_deinit(&sorter.criteria);
	vector_deinit(&sorter.task_starts);
}
