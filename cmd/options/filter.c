/* The options that choose samples. */
#include "option.h"

static struct error *parse_names(void *target, const char *text)
{
	return name_list_parse(target, text);
}

static struct error *parse_symbols(void *target, const char *text)
{
	return row_filter_parse_symbols(target, text);
}

static struct error *parse_times(void *target, const char *text)
{
	struct settings *settings = target;

	settings->time_slices = text;
	return sample_filter_parse_times(&settings->sample_filter, text);
}

struct error *parse_percentage(void *target, const char *text)
{
	static const char *const words[] = { "absolute", "relative", NULL };
	const int index = word_index(text, words);

	if (index < 0)
		return error_new("'%s' is neither absolute nor relative", text);
	*(bool *)target = index;
	return NULL;
}

static struct error *parse_socket(void *target, const char *text)
{
	struct row_filter *filter = target;

	filter->has_socket = !string_equal(text, "-1");
	return filter->has_socket ? parse_u32(&filter->socket, text) : NULL;
}

const struct option_group filter_options = {
	"Filters",
	(const struct option_spec[]){
		{ "comms", 'c', "NAMES", "only these commands; file://PATH reads names from a file",
		  parse_names, SETTING(row_filter.comms) },
		{ "dsos", 'd', "NAMES", "only these programs and libraries", parse_names,
		  SETTING(row_filter.dsos) },
		{ "symbols", 'S', "NAMES", "only these functions or addresses", parse_symbols,
		  SETTING(row_filter) },
		{ "symbol-filter", 0, "TEXT", "only functions with TEXT in their name",
		  parse_string, SETTING(row_filter.symbol_substring) },
		{ "pid", 0, "LIST", "only these processes", parse_ranges,
		  SETTING(row_filter.pids) },
		{ "tid", 0, "LIST", "only these threads", parse_ranges, SETTING(row_filter.tids) },
		{ "socket-filter", 0, "N", "only the CPUs of this socket", parse_socket,
		  SETTING(row_filter) },
		{ "parallelism", 0, "LIST", "only while this many tasks were running", parse_ranges,
		  SETTING(row_filter.parallelism) },
		{ "percentage", 0, "BASE",
		  "absolute: shares of all samples; relative: of those shown", parse_percentage,
		  SETTING(relative) },
		{ "cpu", 'C', "LIST", "count only samples on these CPUs, such as 0,2-5",
		  parse_ranges, SETTING(sample_filter.cpus) },
		{ "time", 0, "SPANS",
		  "count only samples in these: START,END in seconds, 10%/2, 0%-50%", parse_times,
		  WHOLE_SETTINGS },
		{ "hide-unresolved", 'U', NULL, "count only samples and frames that have a name",
		  parse_bool, SETTING(hide_unresolved) },
		{ 0 },
	},
};
