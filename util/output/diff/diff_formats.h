/* The renderings of a comparison. Documentation/diff.md describes them. */
#pragma once

#include "base/text.h"
#include "profile/diff/comparison.h"

struct diff_style {
	double percent_limit;
	bool quiet;
	bool colour;
	const struct text *html_runs; /* see html.h; empty unless all runs are recordings */
};

typedef void diff_formatter(struct text *out, const struct comparison *comparison,
			    const struct diff_style *style);

diff_formatter diff_add_text, diff_add_markdown, diff_add_json, diff_add_csv;

/* One line, without its end, on a change that failed the gate. */
void text_add_failure(struct text *out, const struct comparison *comparison,
		      const struct event_comparison *event, const struct change *change);

static inline bool change_is_shown(const struct change *change, const struct diff_style *style)
{
	return !change->values || change->verdict == VERDICT_FAILED ||
	       change->share >= style->percent_limit;
}
