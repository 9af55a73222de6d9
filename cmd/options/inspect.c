/* The options that show the recording itself, rather than a profile of it. */
#include "option.h"

static struct error *parse_pretty(void *target, const char *text)
{
	static const char *const words[] = { "normal", "raw", NULL };
	int index;

	TRY(parse_word(text, words, &index));
	*(bool *)target = index;
	return NULL;
}

const struct option_group inspect_options = {
	"Inspection",
	(const struct option_spec[]){
		{ "header", 0, NULL, "start with the recording's machine, command and events",
		  parse_bool, SETTING(inspect.header) },
		{ "header-only", 0, NULL, "show only that header", parse_bool,
		  SETTING(inspect.header_only) },
		{ "show-info", 'I', NULL, "show the header with the topology and the caches",
		  parse_bool, SETTING(inspect.full_header) },
		{ "stats", 0, NULL, "count the records of each type, and each event's samples",
		  parse_bool, SETTING(inspect.stats) },
		{ "tasks", 0, NULL, "list the tasks as a tree", parse_bool,
		  SETTING(inspect.tasks) },
		{ "mmaps", 0, NULL, "list the tasks with their mappings", parse_bool,
		  SETTING(inspect.maps) },
		{ "dump-raw-trace", 'D', NULL, "show every record, in hex and decoded", parse_bool,
		  SETTING(inspect.dump) },
		{ "disable-order", 0, NULL,
		  "with -D, keep the order of the input; else, show no latency", parse_bool,
		  SETTING(inspect.input_order) },
		{ "threads", 'T', NULL, "end with each thread's counts, if recorded with -s",
		  parse_bool, SETTING(inspect.thread_counts) },
		{ "pretty", 0, "STYLE", "with -T, a line for each thread (normal) or count (raw)",
		  parse_pretty, SETTING(inspect.raw_counts) },
		{ 0 },
	},
};
