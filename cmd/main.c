#include "base/file.h"
#include "command.h"
#include "console/destination.h"
#include "options/completion.h"
#include "options/config.h"
#include "resources.h"

#include <unistd.h>

/* The first is the default. */
static const struct command *const commands[] = {
	&report_command,
	&annotate_command,
	&diff_command,
	&script_command,
};

static const struct command *command_named(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(commands); i++)
		if (string_equal(name, commands[i]->name))
			return commands[i];
	return NULL;
}

static void add_key_help(struct text *out)
{
	text_add(out, "\nKeys, for --sort and --fields:\n");
	for (const struct key *const *key = all_keys; *key; key++)
		text_add_help_entry(out, (*key)->name, (*key)->help);
	text_add(out, "\nNumeric fields, likewise:\n");
	for (const struct field *const *field = all_fields; *field; field++)
		text_add_help_entry(out, (*field)->name, (*field)->help);
}

static void add_help(struct text *out, const struct command *command)
{
	text_printf(out, "Usage: " PROGRAM " %s\n", command->usage);
	if (command == commands[0]) {
		text_add(out, "       " PROGRAM " COMMAND [--help]...\n\nCommands:\n");
		for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
			text_add_help_entry(out, commands[i]->name, commands[i]->summary);
	}
	text_add_option_help(out, command->options);
	if (command->takes_keys)
		add_key_help(out);
	text_add(out,
		 "\nOptions and keys may be abbreviated, and switches turned off with --no-.\n");
}

static enum status describe(const struct command *command, struct settings *settings)
{
	CLEANUP(text_deinit) struct text text = { 0 };

	settings->output = NULL;
	if (settings->help)
		add_help(&text, command);
	else
		text_add(&text, PROGRAM " " VERSION "\n");

	struct error *error = print_text(settings, &text);
	return error ? fail(error) : STATUS_DONE;
}

static enum status run(const struct command *command, struct settings *settings,
		       const string_vector *operands)
{
	CLEANUP(stopwatch_deinit) struct stopwatch watch;

	stopwatch_init(&watch);
	settings->verbose &= !settings->quiet;

	const enum status status = command->run(settings, operands, &watch);
	if (settings->timing)
		stopwatch_print(&watch);
	return status;
}

static enum status complete(const char *const *words, size_t count)
{
	const struct command *named = count > 1 ? command_named(words[0]) : NULL;
	CLEANUP(text_deinit) struct text text = { 0 };

	for (size_t i = 0; count == 1 && i < ARRAY_SIZE(commands); i++)
		text_add_completion(&text, words[0], 0, commands[i]->name, commands[i]->summary);
	text_add_completions(&text, named ?: commands[0], words, count);
	return write_fully(STDOUT_FILENO, text.items, text.count) ? STATUS_DONE : STATUS_FAILED;
}

int main(int argc, char **argv)
{
	if (argc > 2 && string_equal(argv[1], "--complete"))
		return (int)complete((const char *const *)argv + 2, argc - 2);
	prepare_resources();

	const struct command *named = argc > 1 ? command_named(argv[1]) : NULL;
	const struct command *command = named ?: commands[0];
	CLEANUP(settings_deinit) struct settings settings;
	string_vector operands = { 0 };

	settings_init(&settings);

	struct error *error = config_load(&settings, command == &report_command ? CONFIG_FOR_REPORT
										: CONFIG_FOR_NAMES)
				      ?: options_parse(command->options, argc - !!named,
						       argv + !!named, &settings, &operands);
	const enum status status = error ? fail(error)
				   : settings.help || settings.version
					   ? describe(command, &settings)
					   : run(command, &settings, &operands);
	vector_deinit(&operands);
	return (int)status;
}
