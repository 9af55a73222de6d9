/* Options as tables, which feed both the parser and --help. */
#pragma once

#include "settings.h"

/* Stores an option in `target`. For one without an argument, `text` is NULL after --no-, else "".
 */
typedef struct error *option_parser(void *target, const char *text);

struct option_spec {
	const char *name;
	char letter;
	const char *argument; /* its name in the help; in brackets if it may be left out */
	const char *help;     /* NULL: not listed */
	option_parser *parse;
	size_t offset; /* of the target in struct settings */
};

#define SETTING(member) offsetof(struct settings, member)
#define WHOLE_SETTINGS 0

/* An option of perf's that we lack. It is left out of the help, and gives its reason when used. */
#define REFUSE(name, letter, reason)                                                               \
	{                                                                                          \
		name, letter, "[]", reason, NULL, 0                                                \
	}

struct option_group {
	const char *title;
	const struct option_spec *options; /* ended by one without a name */
};

/* Options of perf's that we lack, as `name` and the reason in `help`; refused by name. */
extern const struct option_spec refused_options[];

extern const struct option_group mode_options;
extern const struct option_group inspect_options, trace_options;
extern const struct option_group general_options, input_options, symbol_options, filter_options,
	table_options, view_options, graph_options;
extern const struct option_group annotation_options;
extern const struct option_group format_options, diff_options;

/* `groups` ends in NULL. Arguments that are no options are appended to `operands`. */
MUST_CHECK struct error *options_parse(const struct option_group *const *groups, int argc,
				       char **argv, struct settings *settings,
				       string_vector *operands);

void text_add_option_help(struct text *out, const struct option_group *const *groups);

/* One line of the help. */
void text_add_help_entry(struct text *out, const char *term, const char *meaning);

/* Parsers, named after the type of their target. */
option_parser parse_format;
option_parser parse_bool, parse_opposite, parse_choice, parse_string, parse_u32, parse_ranges,
	parse_pattern;

/* Those that the configuration shares with the options. */
option_parser parse_percent_limit, parse_percentage, parse_graph_mode, parse_graph_order,
	parse_step_key;

MUST_CHECK struct error *parse_number(const char *text, u64 least, u64 most, u64 *value);
MUST_CHECK struct error *parse_percent(const char *text, double *value);

/* The index of the word in a NULL-terminated list, or -1. The word may be abbreviated. */
int word_index(const char *word, const char *const *words);
