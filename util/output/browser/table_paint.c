/* Paints the view of the table: its title, its rows, and their open call graphs. */
#include "output/browser/table.h"
#include "output/percent.h"
#include "output/table/breakdown.h"

#define GAP "  "
#define LEVEL_WIDTH 3
#define PINNED_LIMIT 40

void text_add_zooms(struct text *out, const struct sheet *sheet, bool only_tasks)
{
	vector_for_each(zoom, &sheet->zooms)
		if (zoom->of_task || !only_tasks)
			text_printf(out, ", %s: %s", zoom->key ? zoom->key->name : "filter",
				    zoom->text);
}

/* What may change comes before what a narrow screen may cut. */
static void paint_title(const struct sheet *sheet, struct text *out)
{
	const struct tab *tab = sheet->tab;

	if (sheet->tabs.count > 1)
		text_printf(out, "[%td/%zu] ", tab - sheet->tabs.items + 1, sheet->tabs.count);
	/* Only the period means the same for all of a branch recording as for some of its rows. */
	if (sheet->profile.options.columns->unit == UNIT_BRANCH)
		text_printf(out, "%" PRIu64 " branches of '", tab->cost.period);
	else
		text_printf(out, "%" PRIu64 " samples of '", tab->cost.samples);
	text_add_table_name(out, &sheet->profile, tab->grid.table);
	text_add_char(out, '\'');
	text_add_zooms(out, sheet, false);
	if (sheet->relative)
		text_add(out, ", relative");
	if (sheet->style.percent_limit > 0)
		text_printf(out, ", from %g%%", sheet->style.percent_limit);
	if (sheet->builder)
		text_add(out, sheet->callers_first ? ", callers first" : ", callees first");
	text_printf(out, ", row %zu of %zu", tab->scroller.cursor.item + !!tab->lines.count,
		    tab->lines.count);
}

/* The title has the one value that a zoom leaves, unless that would leave rows without a name. */
static bool is_hidden(const struct sheet *sheet, const struct key *key)
{
	if (!key || !zooms_find(&sheet->zooms, key))
		return false;
	vector_for_each(other, &sheet->tab->grid.columns)
		if (other->column->key && !zooms_find(&sheet->zooms, other->column->key))
			return true;
	return false;
}

static void add_title(struct text *out, const struct grid *grid, const struct grid_column *column)
{
	const int width = (int)column->width;

	if (column->classes)
		text_add_class_titles(out, column);
	else
		text_printf(out, "%*.*s",
			    column->column->key && !column->column->key->aligned_right ? 0 : width,
			    width, grid_title(grid, column->column));
}

/*
 * Adds the titles if `line` is NULL. The leading numbers do not scroll sideways, unless they would
 * fill much of a screen.
 */
static void add_cells(struct text *out, const struct sheet *sheet, const struct row *const *line)
{
	const struct grid *grid = &sheet->tab->grid;
	ptrdiff_t padding = 0;
	size_t pinned = 0;

	vector_for_each(column, &grid->columns) {
		if (is_hidden(sheet, column->column->key))
			continue;
		text_repeat(out, ' ', padding);
		if (pinned != SIZE_MAX &&
		    (column->column->key || pinned + column->width > PINNED_LIMIT)) {
			text_add_char(out, FRAME_PIN);
			pinned = SIZE_MAX;
		} else if (pinned != SIZE_MAX) {
			pinned += column->width + strlen(GAP);
		}

		const size_t start = out->count;
		if (line)
			text_add_cell(out, grid, column, line);
		else
			add_title(out, grid, column);
		/* The grid counts bytes, where a screen has columns. */
		padding =
			(ptrdiff_t)column->width - (ptrdiff_t)line_width(text_string(out) + start);
		padding = MAX(padding, 0) + (ptrdiff_t)strlen(GAP);
	}
}

static char sign_of_row(const struct sheet *sheet, const struct row *row, const struct fold *fold)
{
	const u32 sum = sheet->profile.options.columns->children ? SUM_CHILDREN : SUM_PERIOD;

	if (fold)
		return fold->lines.count ? '-' : ' ';
	return row && row->sums[sum] >= sheet->tab->folds.request.least_period ? '+' : ' ';
}

static void add_branch_value(struct text *out, const struct sheet *sheet, const struct fold *fold,
			     const struct graph_node *node)
{
	const struct graph_style *style = &sheet->style.graph;
	const struct graph_node *parent = &fold->graph.nodes.items[node->parent];
	const u64 of_parent = node->parent ? parent->below.period : parent->total.period;

	text_add_graph_value(out, style, node->total,
			     style->mode == GRAPH_FRACTAL ? of_parent : sheet_total(sheet));
	text_add_char(out, ' ');
}

static void add_graph_line(struct text *out, const struct sheet *sheet, const struct fold *fold,
			   const struct fold_line *line)
{
	const struct graph_node *node = &fold->graph.nodes.items[line->node];
	const bool has_sign = !line->step && node_unfolds(node);

	text_add_char(out, FRAME_PIN);
	text_repeat(out, ' ', (ptrdiff_t)(1 + line->depth) * LEVEL_WIDTH);
	text_add(out, !has_sign ? "  " : fold->open_nodes[line->node] ? "- " : "+ ");

	/* Later steps line up with the first. */
	const size_t start = out->count;
	add_branch_value(out, sheet, fold, node);
	if (line->step) {
		const size_t width = line_width(text_string(out) + start);

		out->count = start;
		text_repeat(out, ' ', (ptrdiff_t)width);
	}
	text_add_step(out, &sheet->profile.stack_names,
		      fold->graph.steps.items[node->first_step + line->step]);
}

static void paint_line(const struct sheet *sheet, struct position at, struct text *out)
{
	struct tab *tab = sheet->tab;
	const struct row *const *rows = table_line(tab->grid.table, tab->lines.items[at.item]);
	const struct fold *fold = folds_at(&tab->folds, tab->lines.items[at.item]);

	if (at.line) {
		add_graph_line(out, sheet, fold, &fold->lines.items[at.line - 1]);
	} else {
		if (sheet->builder)
			text_printf(out, "%c ", sign_of_row(sheet, *rows, fold));
		add_cells(out, sheet, rows);
	}
	text_end_line(out);
}

void paint_sheet(const struct sheet *sheet, u32 page, struct frame *frame)
{
	paint_title(sheet, &frame->title);
	text_add(&frame->heading, sheet->builder ? "  " : "");
	add_cells(&frame->heading, sheet, NULL);
	scroller_for_each(at, &sheet->tab->scroller, page)
		paint_line(sheet, at, &frame->body);
	if (!sheet->tab->lines.count)
		text_add(&frame->body, "  (no row is left)\n");
}
