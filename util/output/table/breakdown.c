#include "output/table/breakdown.h"

#include "output/percent.h"

struct grid_column breakdown_column(const struct grid *grid, const struct column *column)
{
	const struct field *field = column->field;
	u32 classes = 0;

	vector_for_each(row, &grid->table->unsorted)
		for (unsigned class = 0; class < field->class_count; class ++)
			classes |= (u32)((*row)->sums[column->sum + class] != 0) << class;
	return (struct grid_column){ .column = column,
				     .width = __builtin_popcount(classes) * field->width,
				     .cell_width = field->width,
				     .classes = classes };
}

void text_add_breakdown_title(struct text *out, const struct grid_column *column)
{
	const char *title = column->column->field->title;
	const ptrdiff_t dashes = (ptrdiff_t)column->width - (ptrdiff_t)strlen(title) - 2;

	if (column->width == column->cell_width) {
		text_printf(out, "%*s", (int)column->width, title);
		return;
	}
	text_repeat(out, '-', dashes / 2);
	text_printf(out, " %s ", title);
	text_repeat(out, '-', dashes - dashes / 2);
}

void text_add_class_titles(struct text *out, const struct grid_column *column)
{
	for (u32 rest = column->classes; rest; rest &= rest - 1)
		text_printf(out, "%*s", (int)column->cell_width,
			    column->column->field->classes[__builtin_ctz(rest)]);
}

size_t text_add_breakdown(struct text *out, const struct grid *grid,
			  const struct grid_column *column, const struct row *row)
{
	const u64 total = profile_total(grid->profile, grid->table->events.items[0]).period;

	for (u32 rest = column->classes; rest; rest &= rest - 1) {
		const u64 period = row ? row->sums[column->column->sum + __builtin_ctz(rest)] : 0;
		const double percent = percent_of(period, total);
		const char *shade = grid->style.colour ? percent_colour(percent) : NULL;

		text_printf(out, "%s %5.1f%%%s", shade ?: "", percent, shade ? COLOUR_RESET : "");
	}
	return column->width;
}
