/* A comparison as tables for a terminal. */
#include "base/escape.h"
#include "output/diff/diff_words.h"
#include "output/percent.h"

static size_t *measure_columns(const struct comparison *comparison,
			       const struct event_comparison *event, const struct diff_style *style)
{
	size_t *widths = xcalloc(diff_column_count(comparison), sizeof(*widths));
	CLEANUP(text_deinit) struct text cell = { 0 };

	for (u32 column = 0; column < diff_column_count(comparison); column++) {
		diff_add_title(&cell, comparison, column);
		widths[column] = cell.count;
		vector_for_each(change, &event->changes) {
			cell.count = 0;
			if (change_is_shown(change, style))
				diff_add_cell(&cell, event, change, column);
			widths[column] = MAX(widths[column], cell.count);
		}
		cell.count = 0;
	}
	return widths;
}

/* Without a change, the titles. */
static void add_line(struct text *out, const struct comparison *comparison,
		     const struct event_comparison *event, const struct change *change,
		     const size_t *widths)
{
	text_add(out, change ? "  " : "# ");
	for (u32 column = 0; column < diff_column_count(comparison); column++) {
		const size_t start = out->count;

		if (change)
			diff_add_cell(out, event, change, column);
		else
			diff_add_title(out, comparison, column);
		if (column < COLUMN_VERDICT)
			text_align_right(out, start, widths[column]);
		text_repeat(out, ' ', (ptrdiff_t)(start + widths[column] + 2 - out->count));
	}
}

static void add_text_table(struct text *out, const struct comparison *comparison,
			   const struct event_comparison *event, const struct diff_style *style)
{
	AUTO_FREE size_t *widths = measure_columns(comparison, event, style);
	size_t hidden = 0;

	if (!style->quiet) {
		text_add(out, "# Event '");
		text_add_escaped(out, event->name);
		text_add(out, "': ");
		diff_add_basis(out, comparison);
		text_add(out, "\n#\n");
		add_line(out, comparison, event, NULL, widths);
		text_end_line(out);
	}
	vector_for_each(change, &event->changes) {
		const bool coloured = style->colour && change->verdict != VERDICT_UNCLEAR;

		if (!change_is_shown(change, style)) {
			hidden++;
			continue;
		}
		text_add(out, !coloured				  ? ""
			      : change->verdict == VERDICT_SHRANK ? COLOUR_GREEN
								  : COLOUR_RED);
		add_line(out, comparison, event, change, widths);
		text_add(out, coloured ? COLOUR_RESET : "");
		text_end_line(out);
	}
	if (hidden && !style->quiet)
		text_printf(out, "# Rows below %g%%, which --percent-limit 0 shows: %zu\n",
			    style->percent_limit, hidden);
	text_end_line(out);
}

void diff_add_text(struct text *out, const struct comparison *comparison,
		   const struct diff_style *style)
{
	vector_for_each(event, &comparison->events)
		add_text_table(out, comparison, event, style);
	if (!style->quiet) {
		text_add(out, "# ");
		diff_add_method(out, comparison);
		text_end_line(out);
	}
	if (!comparison->options.gated)
		return;
	diff_add_outcome(out, comparison);
	text_end_line(out);
	vector_for_each(event, &comparison->events) {
		vector_for_each(change, &event->changes) {
			if (change->verdict != VERDICT_FAILED)
				continue;
			text_add(out, "  ");
			text_add_failure(out, comparison, event, change);
			text_end_line(out);
		}
	}
}
