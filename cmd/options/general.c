/* The options that every command takes. */
#include "option.h"

static struct error *parse_workers(void *target, const char *text)
{
	u64 count;

	TRY(parse_number(text, 1, WORKER_LIMIT, &count));
	*(unsigned *)target = count;
	return NULL;
}

static struct error *parse_colour(void *target, const char *text)
{
	static const char *const words[] = {
		[CHOICE_AUTO] = "auto", [CHOICE_YES] = "always", [CHOICE_NO] = "never", NULL
	};
	int choice;

	TRY(parse_word(!text ? "never" : *text ? text : "always", words, &choice));
	*(enum choice *)target = choice;
	return NULL;
}

const struct option_group general_options = {
	"General",
	(const struct option_spec[]){
		{ "help", 'h', NULL, "show this help", parse_bool, SETTING(help) },
		{ "version", 0, NULL, "show the version", parse_bool, SETTING(version) },
		{ "quiet", 'q', NULL, "leave out headings and notes", parse_bool, SETTING(quiet) },
		{ "verbose", 'v', NULL, "show whole paths, addresses and where names came from",
		  parse_bool, SETTING(verbose) },
		{ "stdio-color", 0, "[WHEN]",
		  "use colour always, never, or on a terminal: auto (default)", parse_colour,
		  SETTING(colour) },
		{ "jobs", 'j', "N", "use N threads (default: the CPUs available)", parse_workers,
		  SETTING(workers) },
		{ "timing", 0, NULL, "show the time of each pass, and peak memory", parse_bool,
		  SETTING(timing) },
		{ 0 },
	},
};
