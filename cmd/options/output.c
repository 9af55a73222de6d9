/* The options that say where a report goes, and in what form. */
#include "option.h"
#include "settings/format.h"

struct error *parse_format(void *target, const char *text)
{
	for (enum format format = FORMAT_TEXT; format_name(format); format++) {
		if (string_equal(text, format_name(format))) {
			*(enum format *)target = format;
			return NULL;
		}
	}
	return error_new("'%s' is not a format; --help lists them", text);
}

const struct option_group output_options = {
	"Output",
	(const struct option_spec[]){
		{ "output", 'o', "FILE", "write to FILE, whose extension may imply the format",
		  parse_string, SETTING(output) },
		{ "format", 0, "FORMAT", "text, json, csv, folded, pprof or html", parse_format,
		  SETTING(format) },
		{ "event", 0, "NAME", "show only this event", parse_string, SETTING(event) },
		{ "skip-empty", 0, NULL, "leave out events without samples (default)",
		  parse_opposite, SETTING(keep_empty) },
		{ "stable-names", 0, NULL,
		  "drop clone suffixes and hashes from names, as diff does", parse_bool,
		  SETTING(symbols.stable_names), ROLE_TABLE },
		{ 0 },
	},
};
