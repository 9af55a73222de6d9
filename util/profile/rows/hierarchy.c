#include "profile/rows/hierarchy.h"

#include "base/sort.h"

#define LINES_PER_TASK 8192

void hierarchy_init(struct hierarchy *hierarchy, const struct profile *profile)
{
	const struct columns *columns = profile->options.columns;
	column_vector keys_so_far = { 0 };

	*hierarchy = (struct hierarchy){ 0 };
	vector_push(&hierarchy->levels, (struct level){ 0 });
	vector_for_each(column, &columns->order) {
		if (!column->key)
			continue;
		if (vector_last(&hierarchy->levels).keys.count && !column->shares_level)
			vector_push(&hierarchy->levels, (struct level){ 0 });
		vector_push(&vector_last(&hierarchy->levels).keys, *column);
	}

	vector_last(&hierarchy->levels).profile = profile;
	for (struct level *level = hierarchy->levels.items; !level->profile; level++) {
		vector_for_each(column, &level->keys)
			vector_push(&keys_so_far, *column);
		columns_init_with_keys(&level->own_columns, columns, &keys_so_far);
		profile_init_coarser(&level->own_profile, profile, &level->own_columns);
		level->profile = &level->own_profile;
	}
	vector_deinit(&keys_so_far);
}

void hierarchy_deinit(struct hierarchy *hierarchy)
{
	vector_for_each(level, &hierarchy->levels) {
		profile_deinit(&level->own_profile);
		columns_deinit(&level->own_columns);
		vector_deinit(&level->keys);
	}
	vector_deinit(&hierarchy->levels);
}

/* The lines of one level as `id`, with the line above each as `key`. */
struct lineage {
	const struct table *table;
	const struct profile *outer;
	struct int_map outer_lines; /* by the address of a row of the outer profile */
	struct sort_item *items;
	size_t count;
};

static void find_outer_lines(void *context, size_t task, unsigned worker UNUSED)
{
	const struct lineage *lineage = context;
	const struct row_maker *maker = &lineage->outer->maker;
	const size_t end = MIN((task + 1) * LINES_PER_TASK, lineage->count);
	AUTO_FREE u64 *key = xcalloc(maker->shape.key_words, sizeof(u64));

	for (u32 line = task * LINES_PER_TASK; line < end; line++) {
		table_prefetch(lineage->table, line, end);
		row_write_key(maker, &line_row(table_line(lineage->table, line))->point, ALL_KEYS,
			      key);
		lineage->items[line] = (struct sort_item){
			*int_map_find(&lineage->outer_lines,
				      (uintptr_t)profile_find_row(lineage->outer, key)),
			line
		};
	}
}

static void trace_lineage(struct lineage *lineage, const struct level *level, size_t table)
{
	const struct profile *outer = level[-1].profile;
	const struct table *outer_table = &outer->tables.items[table];

	for (size_t cell = 0; cell < outer_table->cells.count; cell++) {
		const struct row *row = outer_table->cells.items[cell];

		if (row)
			*int_map_at(&lineage->outer_lines, (uintptr_t)row, 0) =
				cell / outer_table->events.count;
	}

	lineage->table = &level->profile->tables.items[table];
	lineage->outer = outer;
	lineage->count = table_lines(lineage->table);
	lineage->items = xcalloc(lineage->count, sizeof(*lineage->items));
	parallel_for(outer->options.workers, howmany(lineage->count, LINES_PER_TASK),
		     find_outer_lines, lineage);
	radix_sort(lineage->items, lineage->count);
	int_map_deinit(&lineage->outer_lines);
}

/* `below` is the lineage of the next level, if `levels_below` is not 0. */
static void list_line(struct tree_line line, const struct lineage *below, size_t levels_below,
		      tree_line_vector *lines)
{
	const size_t place = lines->count;

	vector_push(lines, line);
	if (!levels_below)
		return;
	for (size_t i = partition_point(below->count, at, below->items[at].key < line.line);
	     i < below->count && below->items[i].key == line.line; i++)
		list_line((struct tree_line){ line.depth + 1, below->items[i].id }, below + 1,
			  levels_below - 1, lines);
	/* --symbol-filter picks among rows only from the level that has the symbol. */
	if (lines->count == place + 1)
		lines->count = place;
}

void hierarchy_list(const struct hierarchy *hierarchy, size_t table, tree_line_vector *lines)
{
	const struct level *levels = hierarchy->levels.items;
	const size_t inner_levels = hierarchy->levels.count - 1;
	AUTO_FREE struct lineage *lineages = xcalloc(hierarchy->levels.count, sizeof(*lineages));

	for (size_t i = 0; i < inner_levels; i++)
		trace_lineage(&lineages[i], &levels[i + 1], table);
	for (u32 line = 0; line < table_lines(&levels->profile->tables.items[table]); line++)
		list_line((struct tree_line){ 0, line }, lineages, inner_levels, lines);
	for (size_t i = 0; i < inner_levels; i++)
		free(lineages[i].items);
}
