/* The options that show the recording itself, rather than a profile of it. */
#include "option.h"

static struct error *parse_pretty(void *target, const char *text)
{
	static const char *const words[] = { "normal", "raw", NULL };
	const int index = word_index(text, words);

	if (index < 0)
		return error_new("'%s' is neither normal nor raw", text);
	*(bool *)target = index;
	return NULL;
}

const struct option_group inspect_options = {
	"Inspection",
	(const struct option_spec[]){
		{ "header", 0, NULL, "start with what the recording says about itself", parse_bool,
		  SETTING(inspect.header) },
		{ "header-only", 0, NULL, "show nothing but that", parse_bool,
		  SETTING(inspect.header_only) },
		{ "show-info", 'I', NULL, "show the header with the topology and the caches",
		  parse_bool, SETTING(inspect.full_header) },
		{ "stats", 0, NULL, "count the records of each type, and each event's samples",
		  parse_bool, SETTING(inspect.stats) },
		{ "tasks", 0, NULL, "list the tasks as a tree", parse_bool,
		  SETTING(inspect.tasks) },
		{ "mmaps", 0, NULL, "list them with their mappings", parse_bool,
		  SETTING(inspect.maps) },
		{ "dump-raw-trace", 'D', NULL, "show every record, in hex and in words", parse_bool,
		  SETTING(inspect.dump) },
		{ "disable-order", 0, NULL, "dump in the order of the input; show no latency",
		  parse_bool, SETTING(inspect.input_order) },
		{ "threads", 'T', NULL, "end with each thread's counts, if recorded with -s",
		  parse_bool, SETTING(inspect.thread_counts) },
		{ "pretty", 0, "STYLE",
		  "of those counts; normal: a line for each thread; raw: for each count",
		  parse_pretty, SETTING(inspect.raw_counts) },
		{ 0 },
	},
};
