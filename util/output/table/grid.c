#include "output/table/grid.h"

#include "output/percent.h"
#include "output/table/breakdown.h"

#define LINES_PER_TASK 2048

const char *sole_value(const struct row_filter *filter, const struct key *key)
{
	if (key == &key_comm || key == &key_comm_nodigit)
		return filter->comms.only;
	return key == &key_dso	    ? filter->dsos.only
	       : key == &key_symbol ? filter->symbols.only
				    : NULL;
}

static bool elides(const struct profile_options *options)
{
	vector_for_each(column, &options->columns->shown)
		if (column->key && !sole_value(options->filter, column->key))
			return true;
	return false;
}

static void complete_cell(struct cell *cell, const struct grid *grid, const struct row *row)
{
	cell->style = grid->style.cells;
	cell->samples = row->sums[SUM_SAMPLES];
}

struct measuring {
	struct grid *grid;
	pthread_mutex_t lock;
};

/* Takes the rows as they lie in memory, which is much quicker than in their order. */
static void measure_rows(void *context, size_t task, unsigned worker UNUSED)
{
	struct measuring *measuring = context;
	const struct grid *grid = measuring->grid;
	const struct row *const *rows = grid->table->unsorted.items + task * LINES_PER_TASK;
	const size_t count =
		MIN(LINES_PER_TASK, grid->table->unsorted.count - task * LINES_PER_TASK);

	vector_for_each(column, &measuring->grid->columns) {
		const struct key *key = column->column->key;
		u32 width = 0;

		if (!key || !key->measure || column->cell_width)
			continue;
		for (size_t i = 0; i < count; i++) {
			if (i + 2 * ROW_PREFETCH_DISTANCE < count)
				rows_prefetch(rows[i + 2 * ROW_PREFETCH_DISTANCE],
					      rows[i + ROW_PREFETCH_DISTANCE]);

			struct cell cell = row_cell(&grid->profile->maker, key, &rows[i]->point);
			complete_cell(&cell, grid, rows[i]);
			cell.widest = width;

			const u32 wanted = key->measure(&cell);

			width = MAX(width, wanted);
		}

		LOCKED(&measuring->lock);
		column->width = MAX(column->width, width);
	}
}

/* NULL if the column is for the events of other tables. */
const char *grid_title(const struct grid *grid, const struct column *column)
{
	const struct scan *scan = grid->profile->namer->scan;

	if (!column->key || !column->key->title_for)
		return column_title(grid->profile->options.columns, column);
	vector_for_each(event, &grid->table->events) {
		const char *title = column->key->title_for(column->key, scan->events.items[*event]);

		if (title)
			return title;
	}
	return NULL;
}

static struct grid_column grid_column_for(const struct grid *grid, const struct column *column,
					  u32 user_width)
{
	const u32 title = strlen(grid_title(grid, column));

	if (column->key)
		return (struct grid_column){ .column = column,
					     .width = user_width
							      ?: MAX(title, column->key->min_width),
					     .cell_width = user_width };

	if (column->field->style == FIELD_BREAKDOWN)
		return breakdown_column(grid, column);

	const u32 cell_width = MAX(user_width ?: column->field->width,
				   MAX(title, (u32)strlen(column->field->title)));
	const u32 members = grid->table->events.count;
	return (struct grid_column){ .column = column,
				     .width = MAX(cell_width,
						  members > 1 ? members * column->field->width : 0),
				     .cell_width = cell_width };
}

void grid_init(struct grid *grid, const struct profile *profile, const struct table *table,
	       const struct grid_style *style)
{
	const struct profile_options *options = &profile->options;
	struct measuring measuring = { grid, PTHREAD_MUTEX_INITIALIZER };

	*grid = (struct grid){ .profile = profile, .table = table, .style = *style };
	for (size_t i = 0; i < options->columns->shown.count; i++) {
		const struct column *column = &options->columns->shown.items[i];
		const u32 user_width =
			style->widths && i < style->widths->count ? style->widths->items[i] : 0;

		if (!grid_title(grid, column))
			continue;
		if (!column->key || !sole_value(options->filter, column->key) || !elides(options) ||
		    style->keeps_all)
			vector_push(&grid->columns, grid_column_for(grid, column, user_width));
	}
	parallel_for(options->workers, howmany(table->unsorted.count, LINES_PER_TASK), measure_rows,
		     &measuring);
}

void grid_deinit(struct grid *grid)
{
	vector_deinit(&grid->columns);
}

static void add_separator(struct text *out, const struct grid *grid)
{
	if (grid->style.separator)
		text_add(out, grid->style.separator);
	else
		text_append(out, "  ", 2);
}

void text_add_breakdown_titles(struct text *out, const struct grid *grid, size_t indent)
{
	const size_t start = out->count;
	bool any = false;

	text_repeat(out, ' ', (ptrdiff_t)indent);
	vector_for_each(column, &grid->columns) {
		if (column != grid->columns.items)
			add_separator(out, grid);
		if (column->classes)
			text_add_breakdown_title(out, column);
		else
			text_repeat(out, ' ', column->width);
		any |= column->classes != 0;
	}
	if (!any) {
		out->count = start;
		return;
	}
	text_end_line(out);
	text_add(out, "# ");
}

void text_add_titles(struct text *out, const struct grid *grid)
{
	text_add_breakdown_titles(out, grid, 0);
	vector_for_each(column, &grid->columns) {
		const char *title = grid_title(grid, column->column);
		const struct key *key = column->column->key;
		const int width = (int)column->width;

		if (column != grid->columns.items)
			add_separator(out, grid);
		if (column->classes)
			text_add_class_titles(out, column);
		else
			text_printf(out, key && !key->aligned_right ? "%-*.*s" : "%*.*s", width,
				    width, title);
	}
}

void text_add_rule(struct text *out, const struct grid *grid)
{
	vector_for_each(column, &grid->columns) {
		if (column != grid->columns.items)
			add_separator(out, grid);
		text_repeat(out, '.', column->width);
	}
}

static size_t add_figure(struct text *out, const struct column *column, const struct row *row)
{
	const double figure = row ? row_figure(row, column->field, column->sum) : 0;
	const size_t start = out->count;

	if (column->field->in_percent)
		text_printf(out, "%.1f%%", figure);
	else
		text_add_decimal(out, (u64)figure, 1);
	return out->count - start;
}

/* Like add_key(), it returns the columns that it took, which colour does not add to. */
static size_t add_field(struct text *out, const struct grid *grid, const struct grid_column *column,
			const struct row *const *line)
{
	const u32 sum = column->column->sum;
	const size_t width = grid->style.separator ? 0 : column->cell_width - 1;
	size_t taken = 0;

	if (column->column->field->style == FIELD_FIGURE)
		return add_figure(out, column->column, *line);
	if (column->column->field->style == FIELD_BREAKDOWN)
		return text_add_breakdown(out, grid, column, *line);
	if (sum == NO_ID) {
		text_printf(out, " %*s", (int)column->cell_width - 1, "N/A");
		return column->cell_width;
	}
	for (size_t member = 0; member < grid->table->events.count; member++) {
		const u64 value = line[member] ? line[member]->sums[sum] : 0;

		if (column->column->field->style == FIELD_SHARE) {
			const u64 total =
				profile_whole(grid->profile, grid->table->events.items[member],
					      column->column->field);

			taken += text_add_percent(out, percent_of(value, total), 1 + width,
						  grid->style.colour);
		} else {
			text_add_char(out, ' ');

			const size_t start = out->count;

			if (column->column->field->style == FIELD_MEAN)
				text_printf(out, "%.1f", value ? row_mean(line[member], sum) : 0);
			else
				text_add_decimal(out, value, 1);
			text_align_right(out, start, width);
			taken += 1 + out->count - start;
		}
	}
	return taken;
}

static size_t add_key(struct text *out, const struct grid *grid, const struct grid_column *column,
		      const struct row *row)
{
	const size_t start = out->count;
	struct cell cell = row_cell(&grid->profile->maker, column->column->key, &row->point);

	complete_cell(&cell, grid, row);
	cell.width = column->width;
	cell.key->format(&cell, out);
	for (size_t i = start; grid->style.separator && i < out->count; i++)
		if (out->items[i] == *grid->style.separator)
			out->items[i] = '.';
	return out->count - start;
}

ptrdiff_t text_add_cell(struct text *out, const struct grid *grid, const struct grid_column *column,
			const struct row *const *line)
{
	const size_t taken = column->column->key ? add_key(out, grid, column, line_row(line))
						 : add_field(out, grid, column, line);

	return (ptrdiff_t)column->width - (ptrdiff_t)taken;
}

void text_add_line(struct text *out, const struct grid *grid, const struct row *const *line)
{
	vector_for_each(column, &grid->columns) {
		if (!grid->style.separator || column != grid->columns.items)
			add_separator(out, grid);

		const ptrdiff_t padding = text_add_cell(out, grid, column, line);
		if (column != &vector_last(&grid->columns))
			text_repeat(out, ' ', padding);
	}
}
