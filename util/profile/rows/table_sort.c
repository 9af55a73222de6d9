/*
 * Lines are sorted by the first criterion, then each run of ties by the next, and so on. Every sort
 * is on integers; texts are compared only to rank the distinct ones of a run.
 */
#include "profile/rows/table.h"

#include "base/sort.h"

/* Lines are handed to the workers in pieces of about this many. */
#define LINES_PER_TASK 4096

enum criterion_kind {
	BY_SUM,
	BY_TEXT,
	BY_NUMBER,
	BY_ADDRESS,
	BY_RANK,
	BY_DEPTH, /* the thread, and then the longest chain of its graph */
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
	size_t long_run; /* this many ties would hold one worker up, so all sort them together */
};

struct run {
	struct sort_item *items;
	size_t count;
};

/* The sort of one run by one criterion. */
struct pass {
	const struct sorter *sorter;
	const struct criterion *criterion;
	struct run run;
	VECTOR(struct run) pieces; /* of the sorted run; each has whole runs of ties, none long */
};

static const struct row *row_of(const struct sorter *sorter, const struct sort_item *item)
{
	return line_row(table_line(sorter->table, item->id));
}

static u64 thread_and_depth(const struct profile *profile, const struct row *row)
{
	const u64 tid = (u32)point_thread(profile->namer, &row->point)->tid;
	const u32 chain = profile_longest_chain(profile, row);

	return tid << 32 | (profile->options.stacks.callers_first ? ~chain : chain);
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
	if (criterion->kind == BY_DEPTH)
		return thread_and_depth(sorter->profile, row);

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

static void fill_piece(void *context, size_t piece, unsigned worker UNUSED)
{
	const struct pass *pass = context;
	const struct sorter *sorter = pass->sorter;
	struct sort_item *const items = pass->run.items;
	const size_t end = MIN((piece + 1) * LINES_PER_TASK, pass->run.count);

	for (size_t i = piece * LINES_PER_TASK; i < end; i++) {
		if (i + 2 * ROW_PREFETCH_DISTANCE < end && pass->criterion->kind != BY_SUM)
			rows_prefetch(row_of(sorter, &items[i + 2 * ROW_PREFETCH_DISTANCE]),
				      row_of(sorter, &items[i + ROW_PREFETCH_DISTANCE]));
		items[i].key = value_of(sorter, pass->criterion, &items[i]);
	}
}

static unsigned workers_for(const struct pass *pass)
{
	return pass->run.count < pass->sorter->long_run ? 1
							: pass->sorter->profile->options.workers;
}

static void fill_keys(struct pass *pass)
{
	const struct criterion *criterion = pass->criterion;

	parallel_for(workers_for(pass), howmany(pass->run.count, LINES_PER_TASK), fill_piece, pass);
	if (criterion->kind == BY_TEXT)
		rank_texts(pass->run);
	if (criterion->kind == BY_TEXT && criterion->key->sorts_by & SORTS_TEXT_BACKWARDS)
		for (size_t i = 0; i < pass->run.count; i++)
			pass->run.items[i].key = ~pass->run.items[i].key;
}

/* Puts callers above their callees. The lines of each thread keep the places that they have. */
static void sort_by_depth(const struct sorter *sorter, struct run run)
{
	AUTO_FREE struct sort_item *places = xmalloc(2 * run.count * sizeof(*places));
	struct sort_item *lines = memcpy(places + run.count, run.items, run.count * sizeof(*lines));

	fill_keys(&(struct pass){
		sorter, &(struct criterion){ .kind = BY_DEPTH }, { lines, run.count } });
	for (u32 i = 0; i < run.count; i++)
		places[i] = (struct sort_item){ lines[i].key >> 32, i };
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

static void sort_run(const struct sorter *sorter, const struct criterion *criterion,
		     struct run run);

/* The run has been sorted by this criterion; sorts its ties by those that follow. */
static void break_ties(const struct sorter *sorter, const struct criterion *criterion,
		       struct run run)
{
	for (size_t start = 0; start < run.count;) {
		const struct run ties = { run.items + start, tie_length(run, start) };

		start += ties.count;
		if (ties.count == 1)
			continue;
		sort_run(sorter, criterion + 1, ties);
		if (criterion->then_by_depth)
			sort_by_depth(sorter, ties);
	}
}

static void break_ties_of_piece(void *context, size_t piece, unsigned worker UNUSED)
{
	const struct pass *pass = context;

	break_ties(pass->sorter, pass->criterion, pass->pieces.items[piece]);
}

static void break_ties_in_parallel(struct pass *pass)
{
	for (size_t start = 0; start < pass->run.count;) {
		const struct run ties = { pass->run.items + start, tie_length(pass->run, start) };
		struct run *last = pass->pieces.count ? &vector_last(&pass->pieces) : NULL;

		start += ties.count;
		if (ties.count >= pass->sorter->long_run)
			break_ties(pass->sorter, pass->criterion, ties);
		else if (last && last->count < LINES_PER_TASK &&
			 last->items + last->count == ties.items)
			last->count += ties.count;
		else
			vector_push(&pass->pieces, ties);
	}
	/* The longest runs are those of the cheapest lines, so start from the end. */
	vector_reverse_from(&pass->pieces, 0);
	parallel_for(pass->sorter->profile->options.workers, pass->pieces.count,
		     break_ties_of_piece, pass);
	vector_deinit(&pass->pieces);
}

/* Sorts by this criterion and all that follow it. */
static void sort_run(const struct sorter *sorter, const struct criterion *criterion, struct run run)
{
	struct pass pass = { sorter, criterion, run };

	fill_keys(&pass);
	radix_sort(run.items, run.count);
	if (criterion == &vector_last(&sorter->criteria))
		return;
	if (run.count >= sorter->long_run || criterion == sorter->criteria.items)
		break_ties_in_parallel(&pass);
	else
		break_ties(sorter, criterion, run);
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

/* The cells as they were become the unsorted rows. */
static void rearrange(struct table *table, struct run order)
{
	const size_t members = table->events.count;
	row_vector sorted = { 0 };

	vector_reserve(&sorted, table->cells.count);
	for (size_t i = 0; i < order.count; i++)
		for (size_t member = 0; member < members; member++)
			sorted.items[sorted.count++] = table_line(table, order.items[i].id)[member];

	table->unsorted = table->cells;
	table->unsorted.count = 0;
	vector_for_each(cell, &table->cells)
		if (*cell)
			table->unsorted.items[table->unsorted.count++] = *cell;
	table->cells = sorted;
}

void table_sort(const struct profile *profile, struct table *table)
{
	const size_t size = table_lines(table) * sizeof(struct sort_item);
	const struct run all = { bulk_zeroed(size), table_lines(table) };
	struct sorter sorter = { .profile = profile,
				 .table = table,
				 .long_run = MAX(all.count / profile->options.workers,
						 2 * LINES_PER_TASK) };

	choose_criteria(&sorter);
	for (u32 line = 0; line < all.count; line++)
		all.items[line].id = line;
	sort_run(&sorter, sorter.criteria.items, all);
	rearrange(table, all);
	bulk_free(all.items, size);
	vector_deinit(&sorter.criteria);
}
