/* The options that choose samples. */
#include "option.h"

/* As in perf, a list replaces the one that the same option gave before. */
static struct error *parse_names(void *target, const char *text)
{
	struct name_list *list = target;

	pool_deinit(&list->names);
	*list = (struct name_list){ 0 };
	return name_list_parse(list, text);
}

static struct error *parse_symbols(void *target, const char *text)
{
	struct row_filter *filter = target;

	pool_deinit(&filter->symbols.names);
	filter->symbols = (struct name_list){ 0 };
	filter->addresses.count = 0;
	return row_filter_parse_symbols(filter, text);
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
	int index;

	TRY(parse_word(text, words, &index));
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
		{ "comms", 'c', "NAMES", "only these commands; NAMES is A,B,... or file://PATH",
		  parse_names, SETTING(row_filter.comms), ROLE_FILTER },
		{ "dsos", 'd', "NAMES", "only these programs and libraries", parse_names,
		  SETTING(row_filter.dsos), ROLE_FILTER },
		{ "symbols", 'S', "NAMES",
		  "only these functions, or addresses as `-s addr` shows them", parse_symbols,
		  SETTING(row_filter), ROLE_FILTER },
		{ "symbol-filter", 0, "TEXT", "only functions with TEXT in their name",
		  parse_string, SETTING(row_filter.symbol_substring), ROLE_FILTER },
		{ "pid", 0, "LIST", "only these processes", parse_ranges, SETTING(row_filter.pids),
		  ROLE_FILTER },
		{ "tid", 0, "LIST", "only these threads", parse_ranges, SETTING(row_filter.tids),
		  ROLE_FILTER },
		{ "socket-filter", 0, "N", "only the CPUs of this socket", parse_socket,
		  SETTING(row_filter), ROLE_FILTER },
		{ "parallelism", 0, "LIST", "only while this many tasks were running", parse_ranges,
		  SETTING(row_filter.parallelism), ROLE_FILTER },
		{ "percentage", 0, "BASE",
		  "absolute (default): shares of all samples; relative: of those that pass the filters",
		  parse_percentage, SETTING(relative), ROLE_TABLE },
		{ "cpu", 'C', "LIST", "count only samples on these CPUs, such as 0,2-5",
		  parse_ranges, SETTING(sample_filter.cpus), ROLE_FILTER },
		{ "time", 0, "SPANS",
		  "count only samples in these spans: START,END in seconds, 0%-50% (the first half) or 10%/2 (the second tenth)",
		  parse_times, WHOLE_SETTINGS, ROLE_FILTER },
		{ "hide-unresolved", 'U', NULL, "count only samples and frames that have a name",
		  parse_bool, SETTING(hide_unresolved), ROLE_FILTER },
		{ 0 },
	},
};
