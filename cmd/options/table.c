/* The options that shape the table. */
#include "option.h"

#define WIDTH_LIMIT 65535

static struct error *parse_separator(void *target, const char *text)
{
	if (*text == '.')
		return error_new(
			"'.' cannot be the separator: it stands in for the separator within names");
	return parse_string(target, text);
}

static struct error *parse_widths(void *target, const char *text)
{
	AUTO_FREE char *copy = xstrdup(text);
	u64_vector *widths = target;

	widths->count = 0;
	for (char *rest = copy, *word; (word = strsep(&rest, ","));)
		TRY(parse_number(*word ? word : "0", 0, WIDTH_LIMIT, vector_extend(widths, 1)));
	return NULL;
}

struct error *parse_percent_limit(void *target, const char *text)
{
	struct settings *settings = target;

	TRY(parse_percent(&settings->percent_limit, text));
	settings->graph.threshold = settings->percent_limit;
	return NULL;
}

struct error *parse_given_limit(void *target, const char *text)
{
	((struct settings *)target)->limit_given = true;
	return parse_percent_limit(target, text);
}

const struct option_group table_options = {
	"Table",
	(const struct option_spec[]){
		{ "sort", 's', "KEYS", "group and order rows by these; +KEYS adds to the default",
		  parse_string, SETTING(columns.sort) },
		{ "fields", 'F', "KEYS", "show these columns", parse_string,
		  SETTING(columns.fields) },
		{ "show-nr-samples", 'n', NULL, "add a column with the number of samples",
		  parse_bool, SETTING(columns.samples) },
		{ "show-total-period", 0, NULL, "add a column with the sum of the samples' periods",
		  parse_bool, SETTING(columns.period) },
		{ "show-cpu-utilization", 0, NULL,
		  "add columns for the shares of kernel and user space", parse_bool,
		  SETTING(columns.cpu_utilization) },
		{ "showcpuutilization", 0, NULL, NULL, parse_bool,
		  SETTING(columns.cpu_utilization) },
		{ "percent-limit", 0, "N",
		  "hide rows, and branches of call graphs, below N percent", parse_given_limit,
		  WHOLE_SETTINGS },
		{ "field-separator", 't', "TEXT", "put TEXT between columns", parse_separator,
		  SETTING(separator), ROLE_LAYOUT },
		{ "column-widths", 'w', "N,N...", "set the widths of columns; 0 is automatic",
		  parse_widths, SETTING(widths), ROLE_LAYOUT },
		{ 0 },
	},
	ROLE_TABLE,
};
