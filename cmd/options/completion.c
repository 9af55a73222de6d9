#include "completion.h"

#include "settings/format.h"

void text_add_completion(struct text *out, const char *word, size_t stem, const char *candidate,
			 const char *meaning)
{
	if (string_starts_with(candidate, word + stem))
		text_printf(out, "%.*s%s\t%s\n", (int)stem, word, candidate, meaning);
}

static void add_keys(struct text *out, const char *word, size_t stem)
{
	for (size_t i = stem; word[i]; i++)
		if (strchr(",+{", word[i]))
			stem = i + 1;
	for (const struct key *const *key = all_keys; *key; key++)
		text_add_completion(out, word, stem, (*key)->name, (*key)->help);
	for (const struct field *const *field = all_fields; *field; field++)
		text_add_completion(out, word, stem, (*field)->name, (*field)->help);
}

static void add_values(struct text *out, const struct option_spec *spec, const char *word,
		       size_t stem)
{
	if (string_equal(spec->argument, "KEYS"))
		add_keys(out, word, stem);
	for (enum format format = FORMAT_TEXT; spec->parse == parse_format && format_name(format);
	     format++)
		if (strstr(spec->help, format_name(format)))
			text_add_completion(out, word, stem, format_name(format), "");
}

static void add_for_option(struct text *out, const struct option_spec *spec, const char *previous,
			   const char *word)
{
	AUTO_FREE char *name = xasprintf("--%s", spec->name);
	AUTO_FREE char *negation = xasprintf("--no-%s", spec->name);
	const char letter[] = { '-', spec->letter, '\0' };
	const size_t length = strlen(name);

	if (*word == '-')
		text_add_completion(out, word, 0, name, spec->help);
	if (string_starts_with(word, "--no") && !option_needs_value(spec))
		text_add_completion(out, word, 0, negation, "");
	if (!spec->argument)
		return;
	if (string_starts_with(word, name) && word[length] == '=')
		add_values(out, spec, word, length + 1);
	else if (spec->letter && string_starts_with(word, letter))
		add_values(out, spec, word, strlen(letter));
	else if (string_equal(previous, name) || (spec->letter && string_equal(previous, letter)))
		add_values(out, spec, word, 0);
}

void text_add_completions(struct text *out, const struct command *command, const char *const *words,
			  size_t count)
{
	for (const struct option_group *const *group = command->options; *group; group++)
		for (const struct option_spec *spec = (*group)->options; spec->name; spec++)
			if (option_is_listed(spec))
				add_for_option(out, spec, count > 1 ? words[count - 2] : "",
					       words[count - 1]);
}
