/* The options of a comparison. */
#include "option.h"

static struct error *parse_sides(void *target, const char *text)
{
	struct settings *settings = target;

	if (!text || settings->diff.has_sides)
		return error_new("it goes once, between the old runs and the new");
	settings->diff.has_sides = true;
	settings->diff.old_count = settings->operands.count;
	return NULL;
}

static struct error *parse_threshold(void *target, const char *text)
{
	struct comparison_options *options = target;

	options->gated = true;
	return parse_percent(&options->threshold, text);
}

static struct error *parse_confidence(void *target, const char *text)
{
	double *confidence = target;

	TRY(parse_percent(confidence, text));
	if (*confidence <= 50 || *confidence >= 100)
		return error_new("'%s' is not a percentage between 50 and 100", text);
	return NULL;
}

#define ONE_METHOD "diff always compares costs, with intervals"

const struct option_group diff_options = {
	"Comparison",
	(const struct option_spec[]){
		{ "vs", 0, NULL, "goes between the old runs and the new", parse_sides,
		  WHOLE_SETTINGS },
		{ "fail-above", 0, "PERCENT",
		  "exit with 1 if a cost grew by more than this, beyond noise", parse_threshold,
		  SETTING(diff.options) },
		{ "min-share", 0, "PERCENT", "rows with a smaller share cannot fail (default: 1)",
		  parse_percent, SETTING(diff.options.least_share) },
		{ "confidence", 0, "PERCENT",
		  "the confidence of all intervals together (default: 95)", parse_confidence,
		  SETTING(diff.options.confidence) },
		{ "sort", 's', "KEYS", "pair rows by these (default: dso,symbol)", parse_string,
		  SETTING(columns.sort) },
		{ "children", 0, NULL, "compare costs that include callees", parse_bool,
		  SETTING(diff.options.children) },
		{ "inline", 0, NULL,
		  "count inlined functions as callers (default; see --no-inline)", parse_bool,
		  SETTING(inline_frames) },
		{ "branch-stack", 'b', NULL, "compare the counts of branches", parse_choice,
		  SETTING(branch_stack) },
		{ "mem-mode", 0, NULL, "compare the weights of memory accesses", parse_bool,
		  SETTING(mem_mode) },
		{ "event", 0, "NAME", "compare only this event", parse_string, SETTING(event) },
		{ "percent-limit", 0, "PERCENT",
		  "hide rows with a smaller share (default: --min-share in text and markdown, else 0)",
		  parse_given_limit, WHOLE_SETTINGS },
		{ "output", 'o', "FILE", "write to FILE, whose extension may imply the format",
		  parse_string, SETTING(output) },
		{ "format", 0, "FORMAT", "text, json, csv, markdown or html", parse_format,
		  SETTING(format) },
		{ "force", 'f', NULL, "read files that belong to another user", parse_bool,
		  SETTING(force) },
		REFUSE("percentage", 0, "diff compares costs, not shares"),
		REFUSE("compute", 0, ONE_METHOD),
		REFUSE("period", 'p', ONE_METHOD),
		REFUSE("formula", 'F', ONE_METHOD),
		REFUSE("order", 0, "the largest changes come first"),
		REFUSE("baseline-only", 0, "rows that are new may be the regression"),
		REFUSE("field-separator", 't', "use --format csv"),
		REFUSE("cycles-hist", 0, "blocks of code are not compared"),
		REFUSE("stream", 0, "streams of branches are not compared"),
		{ 0 },
	},
};
