#include "option.h"

#include <getopt.h>

#define HELP_COLUMN 32
/* getopt_long() reports the long option at index i as FIRST_LONG + i. */
#define FIRST_LONG 256

/* One spelling of an option. */
struct spelling {
	const struct option_spec *spec;
	bool negated;
};

struct parser {
	VECTOR(struct spelling) spellings;
	VECTOR(struct option) long_options;
	struct text letters;
	struct arena names;
};

static bool argument_is_optional(const struct option_spec *spec)
{
	return spec->argument && *spec->argument == '[';
}

static void add_spelling(struct parser *parser, const struct option_spec *spec, const char *name,
			 bool negated)
{
	const int argument = !spec->argument || negated	  ? no_argument
			     : argument_is_optional(spec) ? optional_argument
							  : required_argument;

	vector_push(
		&parser->long_options,
		(struct option){ name, argument, NULL, FIRST_LONG + (int)parser->spellings.count });
	vector_push(&parser->spellings, (struct spelling){ spec, negated });
	if (spec->letter && !negated) {
		text_add_char(&parser->letters, spec->letter);
		text_repeat(&parser->letters, ':', argument);
	}
}

static bool is_known(const struct parser *parser, const char *name)
{
	vector_for_each(known, &parser->long_options)
		if (string_equal(known->name, name))
			return true;
	return false;
}

/* The first option with a name has it, so one command may take what another refuses. */
static void add_options(struct parser *parser, const struct option_spec *specs)
{
	for (const struct option_spec *spec = specs; spec->name; spec++) {
		if (is_known(parser, spec->name))
			continue;
		add_spelling(parser, spec, spec->name, false);
		if (spec->argument && !argument_is_optional(spec))
			continue;

		CLEANUP(free_pointer) char *negation = xasprintf("no-%s", spec->name);
		add_spelling(parser, spec, arena_string(&parser->names, negation, strlen(negation)),
			     true);
	}
}

static void parser_deinit(struct parser *parser)
{
	vector_deinit(&parser->spellings);
	vector_deinit(&parser->long_options);
	text_deinit(&parser->letters);
	arena_deinit(&parser->names);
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

static bool changes_costs(const struct option_spec *spec)
{
	static const char *const others[] = { "exclude-other", "max-stack",  "ignore-callees",
					      "switch-on",     "switch-off", "show-on-off-events" };

	for (const struct option_spec *filter = filter_options.options; filter->name; filter++)
		if (filter == spec)
			return !string_equal(spec->name, "percentage");
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (string_equal(spec->name, others[i]))
			return true;
	return false;
}

/* Saved reports name their filters, so that unlike ones are not compared. */
static void remember_filter(struct spelling spelling, const char *text, struct settings *settings)
{
	if (changes_costs(spelling.spec))
		pool_printf(&settings->filters_given, "--%s%s%s%s", spelling.negated ? "no-" : "",
			    spelling.spec->name, text ? "=" : "", text ?: "");
}

static void remember_annotation(struct spelling spelling, struct settings *settings)
{
	for (const struct option_spec *spec = annotation_options.options; spec->name; spec++)
		if (spec == spelling.spec && !spelling.negated)
			settings->annotation_option = spec->name;
}

static struct error *apply(struct spelling spelling, const char *text, struct settings *settings)
{
	const struct option_spec *spec = spelling.spec;

	if (!spec->parse)
		return spelling.negated
			       ? NULL
			       : error_new("--%s is not supported: %s", spec->name, spec->help);

	remember_filter(spelling, text, settings);
	remember_annotation(spelling, settings);
	return error_within(spec->parse((char *)settings + spec->offset, spelling.negated ? NULL : text ?: ""), "--%s", spec->name);
}

static struct error *usage_error(int code, const char *word)
{
	if (code == ':')
		return error_new("option '%s' needs a value", word);
	if (optopt >= FIRST_LONG)
		return error_new("option '%s' takes no value", word);
	if (optopt)
		return error_new("unknown option '-%c'; see --help", optopt);
	return error_new("unknown or ambiguous option '%s'; see --help", word);
}

struct error *options_parse(const struct option_group *const *groups, int argc, char **argv,
			    struct settings *settings, string_vector *operands)
{
	CLEANUP(parser_deinit) struct parser parser = { 0 };

	settings->operands = operands;
	text_add(&parser.letters,
		 "-:"); /* operands come in their place, and errors are ours to word */
	for (; *groups; groups++)
		add_options(&parser, (*groups)->options);
	add_options(&parser, refused_options);
	vector_push(&parser.long_options, (struct option){ 0 });

	const char *letters = text_string(&parser.letters);
	for (int code;
	     (code = getopt_long(argc, argv, letters, parser.long_options.items, NULL)) != -1;) {
		if (code == '?' || code == ':')
			return usage_error(code, argv[optind - 1]);
		if (code == 1) {
			vector_push(operands, optarg);
			continue;
		}

		/* As in perf, an optional value may also be the next word. */
		const struct spelling spelling = spelling_of(&parser, code);
		const bool takes_next = argument_is_optional(spelling.spec) && !spelling.negated &&
					!optarg && optind < argc && *argv[optind] != '-';
		TRY(apply(spelling, takes_next ? argv[optind++] : optarg, settings));
	}
	while (optind < argc)
		vector_push(operands, argv[optind++]);
	return NULL;
}

void text_add_help_entry(struct text *out, const char *term, const char *meaning)
{
	const bool fits = strlen(term) + 4 <= HELP_COLUMN;

	if (!fits)
		text_printf(out, "  %s\n", term);
	text_printf(out, "  %-*s%s\n", HELP_COLUMN - 2, fits ? term : "", meaning);
}

void text_add_option_help(struct text *out, const struct option_group *const *groups)
{
	for (; *groups; groups++) {
		text_printf(out, "\n%s:\n", (*groups)->title);
		for (const struct option_spec *spec = (*groups)->options; spec->name; spec++) {
			CLEANUP(text_deinit) struct text term = { 0 };

			if (!spec->help || !spec->parse)
				continue;
			if (spec->letter)
				text_printf(&term, "-%c, ", spec->letter);
			text_printf(&term, "%s--%s", spec->letter ? "" : "    ", spec->name);
			if (spec->argument)
				text_printf(&term, " %s", spec->argument);
			text_add_help_entry(out, text_string(&term), spec->help);
		}
	}
}
