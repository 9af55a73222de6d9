#include "help.h"

#define MEANING_COLUMN 32
#define LINE_WIDTH 100

/* The length of as many whole words as fit in the column of meanings. */
static int fitting_length(const char *meaning)
{
	const int room = LINE_WIDTH - MEANING_COLUMN, length = (int)strlen(meaning);
	const char *blank = length > room ? memrchr(meaning, ' ', room + 1) : NULL;

	return blank ? (int)(blank - meaning) : length;
}

static void add_entry(struct text *out, const char *term, const char *meaning)
{
	if (strlen("  ") + strlen(term) + strlen("  ") > MEANING_COLUMN) {
		text_printf(out, "  %s\n", term);
		term = "";
	}
	for (; *meaning; term = "") {
		const int length = fitting_length(meaning);

		text_printf(out, "  %-*s%.*s\n", MEANING_COLUMN - 2, term, length, meaning);
		meaning += length + (meaning[length] == ' ');
	}
}

static void add_option(struct text *out, const struct option_spec *spec)
{
	CLEANUP(text_deinit) struct text term = { 0 };

	if (spec->letter)
		text_printf(&term, "-%c, --%s", spec->letter, spec->name);
	else
		text_printf(&term, "    --%s", spec->name);
	if (spec->argument)
		text_printf(&term, " %s", spec->argument);
	add_entry(out, text_string(&term), spec->help);
}

/* The first option with a name has it, as in the parser. */
static void add_group(struct text *out, const struct option_group *group, struct pool *names)
{
	text_printf(out, "\n%s:\n", group->title);
	for (const struct option_spec *spec = group->options; spec->name; spec++) {
		if (option_is_listed(spec) &&
		    pool_find(names, spec->name, strlen(spec->name)) == NO_ID)
			add_option(out, spec);
		pool_intern(names, spec->name);
	}
}

static void add_keys(struct text *out)
{
	text_add(out, "\nKeys, which group samples into rows:\n");
	for (const struct key *const *key = all_keys; *key; key++)
		add_entry(out, (*key)->name, (*key)->help);
}

static void add_fields(struct text *out)
{
	text_add(out, "\nNumeric fields, which may be given like keys:\n");
	for (const struct field *const *field = all_fields; *field; field++)
		add_entry(out, (*field)->name, (*field)->help);
}

void text_add_help(struct text *out, const struct command *command,
		   const struct command *const *commands)
{
	CLEANUP(pool_deinit) struct pool names = { 0 };

	text_printf(out, "Usage: " PROGRAM " %s\n", command->usage);
	if (command == commands[0]) {
		text_add(out, "       " PROGRAM " COMMAND [OPTIONS]\n\n"
			      "Commands, each with a --help of its own:\n");
		for (; *commands; commands++)
			add_entry(out, (*commands)->name, (*commands)->summary);
	}
	for (const struct option_group *const *group = command->options; *group; group++)
		add_group(out, *group, &names);
	if (command->lists != LISTS_NOTHING)
		add_keys(out);
	if (command->lists == LISTS_KEYS_AND_FIELDS)
		add_fields(out);
	text_add(out,
		 "\nLong options and keys may be abbreviated. --no-NAME turns a switch off.\n");
}
