/* A comparison for people: in a terminal, and as Markdown for a pull request. */
#include "output/diff/diff_formats.h"
#include "profile/event_facts.h"

#include <math.h>

#define RED "\033[31m"
#define GREEN "\033[32m"
#define PLAIN "\033[m"
/* GitHub takes comments of up to 65,536 characters. */
#define MARKDOWN_ROWS 50
#define MARKDOWN_NAME_LIMIT 200

enum {
	COLUMN_OLD,
	COLUMN_NEW,
	COLUMN_CHANGE,
	COLUMN_INTERVAL,
	COLUMN_VERDICT, /* from here on, aligned to the left */
	FIRST_KEY_COLUMN,
};

static void add_cost(struct text *out, double cost, const char *unit)
{
	static const char *const times[] = { " ns", " us", " ms", " s", NULL };
	static const char *const counts[] = { "", " K", " M", " G", " T", NULL };
	const char *const *suffix = string_equal(unit, TIME_UNIT) ? times : counts;

	for (; cost >= 1000 && suffix[1]; suffix++)
		cost /= 1000;
	if (cost > 0)
		text_printf(out, "%.*f%s", !**suffix && cost == floor(cost) ? 0 : 2, cost, *suffix);
	else
		text_add_char(out, '0');
}

static void add_ratio(struct text *out, double ratio)
{
	if (isfinite(ratio))
		text_printf(out, ratio < 10 ? "%+.1f%%" : "%+.0f%%", 100 * (ratio - 1));
	else
		text_add(out, "+inf");
}

static void add_change(struct text *out, const struct change *change)
{
	if (change->presence != PRESENT_IN_BOTH)
		text_add(out, change->presence == PRESENT_IN_NEW ? "new" : "gone");
	else if (change->old_cost > 0 && change->new_cost > 0)
		add_ratio(out, change->new_cost / change->old_cost);
	else
		text_add(out, "?");
}

static void add_cell(struct text *out, const struct event_comparison *event,
		     const struct change *change, u32 column)
{
	static const char *const verdicts[] = { [VERDICT_UNCLEAR] = "~",
						[VERDICT_SHRANK] = "shrank",
						[VERDICT_GREW] = "grew",
						[VERDICT_FAILED] = "FAILED" };

	switch (column) {
	case COLUMN_OLD:
	case COLUMN_NEW:
		add_cost(out, column == COLUMN_OLD ? change->old_cost : change->new_cost,
			 event->unit);
		break;
	case COLUMN_CHANGE:
		add_change(out, change);
		break;
	case COLUMN_INTERVAL:
		add_ratio(out, change->least);
		text_add(out, " to ");
		add_ratio(out, change->most);
		break;
	case COLUMN_VERDICT:
		text_add(out, verdicts[change->verdict]);
		break;
	default:
		if (change->values)
			text_add(out, nth_value(change->values, column - FIRST_KEY_COLUMN));
		else if (column == FIRST_KEY_COLUMN)
			text_add(out, "(total)");
	}
}

static void add_title(struct text *out, const struct comparison *comparison, u32 column)
{
	static const char *const titles[] = { "Old", "New", "Change", "Interval", "Verdict" };

	if (column < FIRST_KEY_COLUMN) {
		text_add(out, titles[column]);
		return;
	}

	const char *name = comparison->keys.items[column - FIRST_KEY_COLUMN];
	const struct key *key = key_named(name);
	text_add_escaped(out, key ? key->title + strspn(key->title, " ") : name);
}

static u32 column_count(const struct comparison *comparison)
{
	return FIRST_KEY_COLUMN + comparison->keys.count;
}

static void add_basis(struct text *out, const struct comparison *comparison)
{
	const struct run_set *runs = comparison->runs;

	text_printf(out, "%s cost of a run, from %zu old and %zu new",
		    comparison->options.children ? "children" : "self", runs->old_count,
		    runs->all.count - runs->old_count);
}

static void add_method(struct text *out, const struct comparison *comparison)
{
	text_printf(out, "Intervals allow for %s, at %g%% confidence over %zu comparisons.",
		    comparison->runs->all.count > 2 ? "sampling and the spread between runs"
						    : "sampling error only",
		    comparison->options.confidence, comparison->judged);
}

static void add_outcome(struct text *out, const struct comparison *comparison)
{
	if (comparison->failed)
		text_printf(out, "FAILED: %zu of %zu costs", comparison->failed,
			    comparison->judged);
	else
		text_add(out, "Passed: nothing");
	text_printf(out, " grew by more than %g%% beyond noise", comparison->options.threshold);
}

void text_add_failure(struct text *out, const struct comparison *comparison,
		      const struct event_comparison *event, const struct change *change)
{
	for (u32 key = 0; change->values && key < comparison->keys.count; key++)
		text_printf(out, "%s%s", key ? " " : "", nth_value(change->values, key));
	text_add(out, change->values ? ": " : "the total: ");
	text_add_escaped(out, event->name);
	text_add(out, " went from ");
	add_cell(out, event, change, COLUMN_OLD);
	text_add(out, " to ");
	add_cell(out, event, change, COLUMN_NEW);
	text_add(out, ", at least ");
	add_ratio(out, change->least);
}

static size_t *measure_columns(const struct comparison *comparison,
			       const struct event_comparison *event, const struct diff_style *style)
{
	size_t *widths = xcalloc(column_count(comparison), sizeof(*widths));
	CLEANUP(text_deinit) struct text cell = { 0 };

	for (u32 column = 0; column < column_count(comparison); column++) {
		add_title(&cell, comparison, column);
		widths[column] = cell.count;
		vector_for_each(change, &event->changes) {
			cell.count = 0;
			if (change_is_shown(change, style))
				add_cell(&cell, event, change, column);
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
	for (u32 column = 0; column < column_count(comparison); column++) {
		const size_t start = out->count;

		if (change)
			add_cell(out, event, change, column);
		else
			add_title(out, comparison, column);
		if (column < COLUMN_VERDICT)
			text_align_right(out, start, widths[column]);
		text_repeat(out, ' ', (ptrdiff_t)(start + widths[column] + 2 - out->count));
	}
}

static void add_text_table(struct text *out, const struct comparison *comparison,
			   const struct event_comparison *event, const struct diff_style *style)
{
	CLEANUP(free_pointer) size_t *widths = measure_columns(comparison, event, style);
	size_t hidden = 0;

	if (!style->quiet) {
		text_add(out, "# Event '");
		text_add_escaped(out, event->name);
		text_add(out, "': ");
		add_basis(out, comparison);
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
		text_add(out, !coloured ? "" : change->verdict == VERDICT_SHRANK ? GREEN : RED);
		add_line(out, comparison, event, change, widths);
		text_add(out, coloured ? PLAIN : "");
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
		add_method(out, comparison);
		text_end_line(out);
	}
	if (!comparison->options.gated)
		return;
	add_outcome(out, comparison);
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

/* In a code span nothing is markup or a mention, and only a bar can end the table's cell. */
static void add_code_span(struct text *out, const char *text, size_t limit, bool in_table)
{
	CLEANUP(text_deinit) struct text fitted = { 0 };
	ptrdiff_t longest = 0;

	if (!*text)
		return;
	text_add_fitted(&fitted, text, limit);
	text_add(&fitted, escaped_length(text) > limit ? "..." : "");
	for (const char *at = text_string(&fitted); (at = strchr(at, '`')); at += strspn(at, "`"))
		longest = MAX(longest, (ptrdiff_t)strspn(at, "`"));
	text_repeat(out, '`', longest + 1);
	text_repeat(out, ' ', longest > 0);
	vector_for_each(byte, &fitted) {
		if (in_table && *byte == '|')
			text_add(out, vector_last(out) == '\\' ? " \\" : "\\");
		text_add_char(out, *byte);
	}
	text_repeat(out, ' ', longest > 0);
	text_repeat(out, '`', longest + 1);
}

static void add_markdown_row(struct text *out, const struct comparison *comparison,
			     const struct event_comparison *event, const struct change *change)
{
	const char *emphasis = change->verdict == VERDICT_FAILED ? "**" : "";

	for (u32 column = 0; column < column_count(comparison); column++) {
		text_add(out, "| ");
		if (column >= FIRST_KEY_COLUMN && change->values) {
			add_code_span(out, nth_value(change->values, column - FIRST_KEY_COLUMN),
				      MARKDOWN_NAME_LIMIT, true);
		} else {
			text_add(out, column == COLUMN_VERDICT ? emphasis : "");
			add_cell(out, event, change, column);
			text_add(out, column == COLUMN_VERDICT ? emphasis : "");
		}
		text_add_char(out, ' ');
	}
	text_add(out, "|\n");
}

static void add_markdown_table(struct text *out, const struct comparison *comparison,
			       const struct event_comparison *event, const struct diff_style *style)
{
	size_t shown = 0;

	add_code_span(out, event->name, MARKDOWN_NAME_LIMIT, false);
	text_add(out, ": ");
	add_basis(out, comparison);
	text_add(out, "\n\n");
	for (u32 column = 0; column < column_count(comparison); column++) {
		const char *key = column < FIRST_KEY_COLUMN
					  ? NULL
					  : comparison->keys.items[column - FIRST_KEY_COLUMN];

		text_add(out, "| ");
		if (key && !key_named(key))
			add_code_span(out, key, MARKDOWN_NAME_LIMIT, true);
		else
			add_title(out, comparison, column);
		text_add_char(out, ' ');
	}
	text_add(out, "|\n");
	for (u32 column = 0; column < column_count(comparison); column++)
		text_add(out, column < COLUMN_VERDICT ? "|--:" : "|---");
	text_add(out, "|\n");
	vector_for_each(change, &event->changes) {
		if (!change_is_shown(change, style) ||
		    (shown > MARKDOWN_ROWS && change->verdict != VERDICT_FAILED))
			continue;
		add_markdown_row(out, comparison, event, change);
		shown++;
	}
	if (shown < event->changes.count)
		text_printf(out, "\nSmaller rows not shown: %zu.\n", event->changes.count - shown);
	text_end_line(out);
}

void diff_add_markdown(struct text *out, const struct comparison *comparison,
		       const struct diff_style *style)
{
	if (comparison->options.gated) {
		text_add(out, "### ");
		add_outcome(out, comparison);
		text_add(out, "\n\n");
	}
	vector_for_each(event, &comparison->events)
		add_markdown_table(out, comparison, event, style);
	add_method(out, comparison);
	text_add(out, " `~` is within noise.\n");
	if (style->quiet || !comparison->notes.entries.count)
		return;
	text_add(out, "\n<details><summary>Notes</summary>\n\n");
	vector_for_each(note, &comparison->notes.entries) {
		text_add(out, "- ");
		add_code_span(out, note->bytes, SIZE_MAX, false);
		text_add_char(out, '\n');
	}
	text_add(out, "\n</details>\n");
}
