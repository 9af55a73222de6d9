/* The options of a comparison. */
#include "option.h"

static struct error *parse_sides(void *target, const char *text)
{
	struct settings *settings = target;

	if (!text || settings->diff.has_sides)
		return error_new("it goes once, between the old runs and the new");
	settings->diff.has_sides = true;
	settings->diff.old_count = settings->operands->count;
	return NULL;
}

static struct error *parse_threshold(void *target, const char *text)
{
	struct comparison_options *options = target;

	options->gated = true;
	return parse_percent(text, &options->threshold);
}

static struct error *parse_confidence(void *target, const char *text)
{
	double *confidence = target;

	TRY(parse_percent(text, confidence));
	if (*confidence <= 50 || *confidence >= 100)
		return error_new("'%s' is not a percentage between 50 and 100", text);
	return NULL;
}

static struct error *parse_share(void *target, const char *text)
{
	return parse_percent(text, target);
}

static struct error *parse_limit(void *target, const char *text)
{
	struct settings *settings = target;

	settings->diff.has_limit = true;
	return parse_percent(text, &settings->percent_limit);
}

const struct option_group diff_options = {
	"Comparison",
	(const struct option_spec[]){
		{ "vs", 0, NULL, "put it between the old runs and the new", parse_sides,
		  WHOLE_SETTINGS },
		{ "fail-above", 0, "PERCENT", "exit 1 if a cost grew by more, beyond noise",
		  parse_threshold, SETTING(diff.options) },
		{ "min-share", 0, "PERCENT", "smaller rows cannot fail (default: 1)", parse_share,
		  SETTING(diff.options.least_share) },
		{ "confidence", 0, "PERCENT", "of the intervals, all together (default: 95)",
		  parse_confidence, SETTING(diff.options.confidence) },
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
		  "hide smaller rows (default for people: --min-share)", parse_limit,
		  WHOLE_SETTINGS },
		{ "output", 'o', "FILE", "write to FILE, whose extension may imply the format",
		  parse_string, SETTING(output) },
		{ "format", 0, "FORMAT", "text, json, csv, markdown or html", parse_format,
		  SETTING(format) },
		{ "force", 'f', NULL, "read files that belong to another user", parse_bool,
		  SETTING(force) },
		{ 0 },
	},
};
