/* Parses a command line against tables of options, with getopt_long(). */
#include "option.h"

#include <getopt.h>

/* The code of getopt_long() for an argument that is not an option. */
#define OPERAND 1
/* getopt_long() reports the long option at index i as FIRST_LONG + i. */
#define FIRST_LONG 256

/* One spelling of an option. */
struct spelling {
	const struct option_spec *spec;
	enum option_role group_role;
	bool negated;
};

struct parser {
	VECTOR(struct spelling) spellings;
	VECTOR(struct option) long_options;
	struct text letters;
	struct pool names;
};

static bool argument_is_optional(const struct option_spec *spec)
{
	return spec->argument && !option_needs_value(spec);
}

static void add_spelling(struct parser *parser, struct spelling spelling, const char *name)
{
	const struct option_spec *spec = spelling.spec;
	const int argument = !spec->argument || spelling.negated ? no_argument
			     : argument_is_optional(spec)	 ? optional_argument
								 : required_argument;

	vector_push(&parser->long_options,
		    (struct option){ pool_intern(&parser->names, name), argument, NULL,
				     FIRST_LONG + (int)parser->spellings.count });
	vector_push(&parser->spellings, spelling);
	if (spec->letter && !spelling.negated) {
		text_add_char(&parser->letters, spec->letter);
		text_repeat(&parser->letters, ':', argument);
	}
}

/* The first option with a name has it, so one command may take what another refuses. */
static void add_options(struct parser *parser, const struct option_group *group)
{
	for (const struct option_spec *spec = group->options; spec->name; spec++) {
		if (pool_find(&parser->names, spec->name, strlen(spec->name)) != NO_ID)
			continue;
		add_spelling(parser, (struct spelling){ spec, group->role, false }, spec->name);
		if (option_needs_value(spec))
			continue;

		AUTO_FREE char *negation = xasprintf("no-%s", spec->name);
		add_spelling(parser, (struct spelling){ spec, group->role, true }, negation);
	}
}

static void parser_deinit(struct parser *parser)
{
	vector_deinit(&parser->spellings);
	vector_deinit(&parser->long_options);
	text_deinit(&parser->letters);
	pool_deinit(&parser->names);
}

static struct spelling spelling_of(const struct parser *parser, int code)
{
	const struct spelling *spelling = parser->spellings.items;

	if (code >= FIRST_LONG)
		return spelling[code - FIRST_LONG];
	while (spelling->spec->letter != code)
		spelling++;
	return *spelling;
}

static void note_role(struct spelling spelling, enum option_role role, struct settings *settings)
{
	string_vector *given = &settings->given[role];
	size_t kept = 0;

	if (role == ROLE_NONE)
		return;
	vector_for_each(name, given)
		if (*name != spelling.spec->name)
			given->items[kept++] = *name;
	given->count = kept;
	if (!spelling.negated)
		vector_push(given, spelling.spec->name);
}

static struct error *apply(struct spelling spelling, const char *text, struct settings *settings)
{
	const struct option_spec *spec = spelling.spec;

	if (!spec->parse && spelling.negated)
		return NULL;
	if (!spec->parse)
		return error_new("--%s is not supported: %s", spec->name, spec->help);
	note_role(spelling, spec->role, settings);
	note_role(spelling, spelling.group_role, settings);
	if (spec->role == ROLE_FILTER)
		pool_printf(&settings->filters_given, "--%s%s%s%s", spelling.negated ? "no-" : "",
			    spec->name, text ? "=" : "", text ?: "");

	const char *value = spelling.negated ? NULL : text ?: "";
	return error_within(spec->parse((char *)settings + spec->offset, value), "--%s",
			    spec->name);
}

/* getopt_long() does not say whether the word fits no option or several. */
static struct error *unmatched_option(const struct parser *parser, const char *word)
{
	CLEANUP(text_deinit) struct text matches = { 0 };
	const char *name = word + strlen("--");
	const size_t length = strcspn(name, "=");

	for (const struct option *known = parser->long_options.items; known->name; known++)
		if (strncmp(known->name, name, length) == 0)
			text_printf(&matches, "%s--%s", matches.count ? ", " : "", known->name);
	if (!matches.count)
		return error_new("unknown option '%s'; see --help", word);
	return error_new("option '%s' is ambiguous: %s", word, text_string(&matches));
}

static struct error *usage_error(const struct parser *parser, int code, const char *word)
{
	if (code == ':')
		return error_new("option '%s' needs a value", word);
	if (optopt >= FIRST_LONG)
		return error_new("option '%s' takes no value", word);
	if (optopt)
		return error_new("unknown option '-%c'; see --help", optopt);
	return unmatched_option(parser, word);
}

struct error *options_parse(const struct option_group *const *groups, int argc, char **argv,
			    struct settings *settings)
{
	CLEANUP(parser_deinit) struct parser parser = { 0 };

	/* Report operands in their place, and leave the wording of errors to us. */
	text_add(&parser.letters, "-:");
	for (; *groups; groups++)
		add_options(&parser, *groups);
	add_options(&parser, &refused_options);
	vector_push(&parser.long_options, (struct option){ 0 });

	const char *letters = text_string(&parser.letters);
	for (int code;
	     (code = getopt_long(argc, argv, letters, parser.long_options.items, NULL)) != -1;) {
		if (code == '?' || code == ':')
			return usage_error(&parser, code, argv[optind - 1]);
		if (code == OPERAND) {
			vector_push(&settings->operands, optarg);
			continue;
		}

		/* As in perf, an optional value may also be the next word. */
		const struct spelling spelling = spelling_of(&parser, code);
		const bool takes_next = argument_is_optional(spelling.spec) && !spelling.negated &&
					!optarg && optind < argc && *argv[optind] != '-';
		TRY(apply(spelling, takes_next ? argv[optind++] : optarg, settings));
	}
	while (optind < argc)
		vector_push(&settings->operands, argv[optind++]);
	return NULL;
}
