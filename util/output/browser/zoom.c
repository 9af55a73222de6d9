#include "output/browser/zoom.h"

#include "base/escape.h"
#include "base/workers.h"

#define LINES_PER_TASK 16384

static const struct key *first_shown(const struct profile *profile, const struct key *const *keys)
{
	while (*keys && !columns_have_key(profile->options.columns, *keys))
		keys++;
	return *keys;
}

const struct key *dso_zoom_key(const struct profile *profile)
{
	static const struct key *const dsos[] = { &key_dso, &key_dso_from, &key_dso_to, NULL };
	static const struct key *const within_one[] = { &key_symbol, &key_symoff, NULL };
	const bool implied =
		first_shown(profile, within_one) && !profile->namer->options.stable_names;

	return first_shown(profile, dsos) ?: implied ? &key_dso : NULL;
}

const struct key *task_zoom_key(const struct profile *profile)
{
	static const struct key *const tasks[] = { &key_pid, &key_tgid, &key_comm, NULL };

	return first_shown(profile, tasks);
}

struct zoom *zooms_find(const zoom_vector *zooms, const struct key *key)
{
	vector_for_each(zoom, zooms)
		if (zoom->key == key)
			return zoom;
	return NULL;
}

void zooms_add_value(zoom_vector *zooms, const struct profile *profile, const struct key *key,
		     const struct row *row)
{
	const struct cell cell = row_cell(&profile->maker, key, &row->point);
	CLEANUP(text_deinit) struct text shown = { 0 };

	text_add_key_value(&shown, &profile->maker, key, &row->point, 0);
	vector_push(zooms, (struct zoom){ key, key->identify(&cell), xstrdup(text_string(&shown)),
					  key == task_zoom_key(profile) });
}

void zooms_add_search(zoom_vector *zooms, const char *text)
{
	CLEANUP(text_deinit) struct text shown = { 0 };

	text_add_escaped(&shown, text);
	vector_push(zooms, (struct zoom){ .text = xstrdup(text_string(&shown)) });
}

void zooms_remove(zoom_vector *zooms, struct zoom *zoom)
{
	free(zoom->text);
	memmove(zoom, zoom + 1, (&vector_last(zooms) - zoom) * sizeof(*zoom));
	zooms->count--;
}

void zooms_deinit(zoom_vector *zooms)
{
	vector_for_each(zoom, zooms)
		free(zoom->text);
	vector_deinit(zooms);
}

static void find_value(struct zoom *zoom, const struct profile *profile)
{
	CLEANUP(text_deinit) struct text shown = { 0 };

	vector_for_each(table, &profile->tables) {
		vector_for_each(row, &table->unsorted) {
			const struct cell cell =
				row_cell(&profile->maker, zoom->key, &(*row)->point);

			shown.count = 0;
			text_add_key_value(&shown, &profile->maker, zoom->key, cell.point, 0);
			if (string_equal(text_string(&shown), zoom->text)) {
				zoom->value = zoom->key->identify(&cell);
				return;
			}
		}
	}
}

void zooms_carry_over(zoom_vector *zooms, const struct profile *profile)
{
	vector_for_each(zoom, zooms)
		if (zoom->key)
			find_value(zoom, profile);
}

static bool has_value(const struct zoom *zoom, const struct profile *profile,
		      const struct point *point)
{
	const struct cell cell = row_cell(&profile->maker, zoom->key, point);
	const struct identity value = zoom->key->identify(&cell);

	return value.id == zoom->value.id && value.number == zoom->value.number;
}

/* Looks in the columns that name code, or in all if none does. */
static bool has_text(const struct zoom *zoom, const struct profile *profile, const struct row *row,
		     struct text *scratch)
{
	const struct columns *columns = profile->options.columns;

	vector_for_each(column, &columns->shown) {
		if (!column->key || column->key->needs.symbols != columns->needs.symbols)
			continue;
		scratch->count = 0;
		text_add_row_value(scratch, &profile->maker, column->key, row);
		if (strstr(text_string(scratch), zoom->text))
			return true;
	}
	return false;
}

struct selection {
	const zoom_vector *zooms;
	const struct profile *profile;
	const struct table *table;
	bool *fails; /* by line */
};

static void test_lines(void *context, size_t task, unsigned worker UNUSED)
{
	const struct selection *selection = context;
	const size_t end = MIN((task + 1) * LINES_PER_TASK, table_lines(selection->table));
	CLEANUP(text_deinit) struct text scratch = { 0 };

	for (size_t line = task * LINES_PER_TASK; line < end; line++) {
		const struct row *row = line_row(table_line(selection->table, line));
		bool passes = true;

		table_prefetch(selection->table, line, end);
		vector_for_each(zoom, selection->zooms)
			passes = passes &&
				 (zoom->key ? has_value(zoom, selection->profile, &row->point)
					    : has_text(zoom, selection->profile, row, &scratch));
		selection->fails[line] = !passes;
	}
}

void zooms_select(const zoom_vector *zooms, const struct profile *profile,
		  const struct table *table, u32_vector *lines)
{
	const size_t count = table_lines(table);
	AUTO_FREE bool *fails = xcalloc(count, sizeof(bool));
	struct selection selection = { zooms, profile, table, fails };

	if (zooms->count)
		parallel_for(profile->options.workers, howmany(count, LINES_PER_TASK), test_lines,
			     &selection);
	for (u32 line = 0; line < count; line++)
		if (!fails[line])
			vector_push(lines, line);
}

bool zooms_admit_task(const zoom_vector *zooms, const struct profile *profile,
		      const struct point *point)
{
	vector_for_each(zoom, zooms)
		if (zoom->of_task && !has_value(zoom, profile, point))
			return false;
	return true;
}
