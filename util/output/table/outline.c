#include "output/table/outline.h"

#include "output/table/breakdown.h"
#include "output/table/page.h"

#define INDENT 3
#define GAP "  "
#define PREFETCH_DISTANCE 8

static const struct row *const *rows_of(const struct outline *outline, size_t index)
{
	const struct tree_line line = outline->lines.items[index];

	return table_line(outline->tiers.items[line.depth].table, line.line);
}

/* Sets, for each level, the tier that shows its lines, or NO_ID. */
static void choose_tiers(struct outline *outline, const struct hierarchy *hierarchy, size_t table,
			 u32 *tier_of)
{
	for (size_t depth = 0; depth < hierarchy->levels.count; depth++) {
		const struct level *level = &hierarchy->levels.items[depth];
		struct tier tier = { 0 };

		vector_for_each(wanted, &level->keys)
			vector_for_each(column, &outline->grid->columns)
				if (column->column->key == wanted->key)
					vector_push(&tier.keys, column);
		if (depth && !(tier.keys.count && vector_last(&outline->tiers).keys.count)) {
			const struct tier outer = outline->tiers.items[--outline->tiers.count];

			tier = outer.keys.count ? outer : tier;
			tier_of[depth - 1] = NO_ID;
		}
		tier.profile = level->profile;
		tier.table = &level->profile->tables.items[table];
		tier_of[depth] = outline->tiers.count;
		vector_push(&outline->tiers, tier);
	}
}

void outline_init(struct outline *outline, const struct hierarchy *hierarchy,
		  const struct grid *grid, double percent_limit)
{
	const size_t table = grid->table - grid->profile->tables.items;
	AUTO_FREE u32 *tier_of = xcalloc(hierarchy->levels.count, sizeof(u32));
	size_t kept = 0;

	*outline = (struct outline){ .grid = grid, .percent_limit = percent_limit };
	choose_tiers(outline, hierarchy, table, tier_of);
	hierarchy_list(hierarchy, table, &outline->lines);
	/* No line costs more than the one above it, so none is orphaned. */
	vector_for_each(line, &outline->lines) {
		const u32 depth = tier_of[line->depth];
		const struct tier *tier = depth == NO_ID ? NULL : &outline->tiers.items[depth];

		if (tier && line_is_shown(tier->profile, tier->table, line->line, percent_limit))
			outline->lines.items[kept++] = (struct tree_line){ depth, line->line };
	}
	outline->lines.count = kept;
}

void outline_deinit(struct outline *outline)
{
	vector_for_each(tier, &outline->tiers)
		vector_deinit(&tier->keys);
	vector_deinit(&outline->tiers);
	vector_deinit(&outline->lines);
}

static const char *gap_of(const struct outline *outline)
{
	return outline->grid->style.separator ?: GAP;
}

/* Room that is left out where a separator parts the columns. */
static void add_levels(struct text *out, const struct outline *outline, char filler, size_t levels)
{
	if (!outline->grid->style.separator)
		text_repeat(out, filler, levels * INDENT);
}

static size_t inner_levels(const struct outline *outline)
{
	return outline->tiers.count - 1;
}

/* Such as `Command+Pid / Symbol`. Returns the room that the widest level or this title takes. */
static size_t add_key_titles(struct text *out, const struct outline *outline)
{
	const size_t start = out->count;
	size_t widest = 0, depth = 0;

	vector_for_each(tier, &outline->tiers) {
		size_t width = depth * INDENT;

		text_add(out, depth++ ? " / " : "");
		vector_for_each(column, &tier->keys) {
			const char *title = grid_title(outline->grid, (*column)->column);
			const bool joins = column != tier->keys.items;

			text_add(out, joins ? "+" : "");
			text_add(out, title + strspn(title, " "));
			width += joins + (*column)->width;
		}
		widest = MAX(widest, width);
	}
	return MAX(widest, out->count - start);
}

static void add_field_rule(struct text *out, const struct outline *outline)
{
	const char *joint = "";

	vector_for_each(column, &outline->grid->columns) {
		if (column->column->key)
			continue;
		text_add(out, joint);
		text_repeat(out, '.', column->width);
		joint = outline->grid->style.separator ?: "..";
	}
}

void text_add_outline_titles(struct text *out, const struct outline *outline)
{
	const struct grid *grid = outline->grid;

	text_add_breakdown_titles(out, grid, inner_levels(outline) * INDENT);
	add_levels(out, outline, ' ', inner_levels(outline));
	vector_for_each(column, &grid->columns) {
		if (column->column->key)
			continue;
		if (column->classes)
			text_add_class_titles(out, column);
		else
			text_printf(out, "%*s", (int)column->width,
				    grid_title(grid, column->column));
		text_add(out, gap_of(outline));
	}

	const size_t key_width = add_key_titles(out, outline);
	text_end_line(out);
	text_add(out, "# ");
	add_levels(out, outline, '.', inner_levels(outline));
	add_field_rule(out, outline);
	text_add(out, gap_of(outline));
	text_repeat(out, '.', key_width);
	text_end_line(out);
}

static void add_fields(struct text *out, const struct outline *outline,
		       const struct row *const *rows)
{
	const char *gap = outline->grid->style.separator ? "" : GAP;

	vector_for_each(column, &outline->grid->columns) {
		if (column->column->key)
			continue;
		text_add(out, gap);
		text_repeat(out, ' ', text_add_cell(out, outline->grid, column, rows));
		gap = gap_of(outline);
	}
}

/* Every key starts at its level's margin, even one that a table aligns to the right. */
static void add_keys(struct text *out, const struct outline *outline, const struct tier *tier,
		     const struct row *const *rows)
{
	ptrdiff_t padding = 0;

	vector_for_each(column, &tier->keys) {
		text_repeat(out, ' ', padding);
		text_add(out, gap_of(outline));

		const size_t start = out->count;
		padding = text_add_cell(out, outline->grid, *column, rows);

		const size_t blanks = strspn(text_string(out) + start, " ");
		out->count -= blanks;
		memmove(out->items + start, out->items + start + blanks, out->count - start);
	}
}

static void add_nothing_below(struct text *out, const struct outline *outline, u32 depth)
{
	add_levels(out, outline, ' ', outline->tiers.count + depth);
	text_add(out, GAP);
	vector_for_each(column, &outline->grid->columns)
		text_repeat(out, ' ', column->column->key ? 0 : column->width + strlen(GAP));
	text_printf(out, "no entry >= %.2f%%\n", outline->percent_limit);
}

const struct row *const *text_add_outline_line(struct text *out, const struct outline *outline,
					       size_t index)
{
	const struct tree_line line = outline->lines.items[index];
	const struct row *const *rows = rows_of(outline, index);
	const size_t left = outline->lines.count - 1 - index;

	if (left > PREFETCH_DISTANCE)
		__builtin_prefetch(line_row(rows_of(outline, index + PREFETCH_DISTANCE))->sums);
	text_repeat(out, ' ', (size_t)line.depth * INDENT);
	add_fields(out, outline, rows);
	add_levels(out, outline, ' ', inner_levels(outline));
	add_keys(out, outline, &outline->tiers.items[line.depth], rows);
	text_end_line(out);
	if (line.depth == inner_levels(outline))
		return rows;
	if (!left || outline->lines.items[index + 1].depth <= line.depth)
		add_nothing_below(out, outline, line.depth);
	return NULL;
}
