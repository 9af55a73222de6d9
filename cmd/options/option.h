/* Options are tables, which feed the parser, --help and the completion of shells. */
#pragma once

#include "settings/settings.h"

/*
 * Stores an option's value in `target`. If the option is given without a value, `text` is "", or
 * NULL after --no-.
 */
typedef struct error *option_parser(void *target, const char *text);

struct option_spec {
	const char *name;
	char letter;
	const char *argument; /* its name in the help; in brackets if it may be left out */
	const char *help;     /* NULL: not listed */
	option_parser *parse; /* NULL: refused, with `help` as the reason */
	size_t offset;	      /* of the target in struct settings */
	enum option_role role;
};

#define SETTING(member) offsetof(struct settings, member)
#define WHOLE_SETTINGS 0

/* An option of perf's that we lack. It is left out of the help, and gives its reason when used. */
#define REFUSE(name, letter, reason)                                                               \
	{                                                                                          \
		name, letter, "[]", reason                                                         \
	}

static inline bool option_is_listed(const struct option_spec *spec)
{
	return spec->help && spec->parse;
}

static inline bool option_needs_value(const struct option_spec *spec)
{
	return spec->argument && *spec->argument != '[';
}

struct option_group {
	const char *title;
	const struct option_spec *options; /* ended by one without a name */
	enum option_role role;		   /* of each, besides its own */
};

extern const struct option_group annotation_options, diff_options, filter_options, general_options,
	graph_options, input_options, inspect_options, mode_options, output_options, symbol_options,
	table_options, trace_options, view_options;

/* Refused with a reason, unless the command has an option of that name. */
extern const struct option_group refused_options;

/* `groups` ends in NULL. Arguments that are not options go to `settings->operands`. */
MUST_CHECK struct error *options_parse(const struct option_group *const *groups, int argc,
				       char **argv, struct settings *settings);

/* Parsers, named after what they store. */
option_parser parse_bool, parse_opposite, parse_choice, parse_string, parse_u32, parse_percent,
	parse_ranges, parse_pattern, parse_format, parse_given_limit;

/* Those that the configuration shares with the options. */
option_parser parse_percent_limit, parse_percentage, parse_graph_mode, parse_graph_order,
	parse_step_key;

MUST_CHECK struct error *parse_number(const char *text, u64 least, u64 most, u64 *value);

/* The index of the word in a NULL-terminated list, or -1. The word may be abbreviated. */
int word_index(const char *word, const char *const *words);

/* As word_index(), but any other word is an error that gives the list. */
MUST_CHECK struct error *parse_word(const char *word, const char *const *words, int *index);
