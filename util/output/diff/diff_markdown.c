/* A comparison as Markdown, for a comment on a pull request. */
#include "base/escape.h"
#include "output/diff/diff_words.h"

/* GitHub takes comments of up to 65,536 characters. */
#define MARKDOWN_ROWS 50
#define MARKDOWN_NAME_LIMIT 200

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

	for (u32 column = 0; column < diff_column_count(comparison); column++) {
		text_add(out, "| ");
		if (column >= FIRST_KEY_COLUMN && change->values) {
			add_code_span(out, nth_value(change->values, column - FIRST_KEY_COLUMN),
				      MARKDOWN_NAME_LIMIT, true);
		} else {
			text_add(out, column == COLUMN_VERDICT ? emphasis : "");
			diff_add_cell(out, event, change, column);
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
	diff_add_basis(out, comparison);
	text_add(out, "\n\n");
	for (u32 column = 0; column < diff_column_count(comparison); column++) {
		const char *key = column < FIRST_KEY_COLUMN
					  ? NULL
					  : comparison->keys.items[column - FIRST_KEY_COLUMN];

		text_add(out, "| ");
		if (key && !key_named(key))
			add_code_span(out, key, MARKDOWN_NAME_LIMIT, true);
		else
			diff_add_title(out, comparison, column);
		text_add_char(out, ' ');
	}
	text_add(out, "|\n");
	for (u32 column = 0; column < diff_column_count(comparison); column++)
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
		diff_add_outcome(out, comparison);
		text_add(out, "\n\n");
	}
	vector_for_each(event, &comparison->events)
		add_markdown_table(out, comparison, event, style);
	diff_add_method(out, comparison);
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
