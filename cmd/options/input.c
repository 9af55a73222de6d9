/* The options that say what to read. */
#include "option.h"

static struct error *parse_input(void *target, const char *text)
{
	vector_push((string_vector *)target, text);
	return NULL;
}

static struct error *parse_itrace(void *target, const char *text)
{
	if (text)
		return error_new(
			"decoding hardware traces is not supported; `perf inject --itrace` turns them into samples");
	*(bool *)target = true;
	return NULL;
}

const struct option_group input_options = {
	"Input",
	(const struct option_spec[]){
		{ "input", 'i', "FILE",
		  "read this file or directory, or - for standard input; may be repeated, except in script (default: standard input if it is a pipe, else perf.data)",
		  parse_input, SETTING(inputs) },
		{ "force", 'f', NULL, "read a file that belongs to another user", parse_bool,
		  SETTING(force) },
		{ "itrace", 0, "[OPTIONS]", NULL, parse_itrace, SETTING(no_itrace) },
		{ 0 },
	},
};
