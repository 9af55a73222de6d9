/* Picks the command, gathers its settings, and runs it. */
#include "base/file.h"
#include "commands.h"
#include "console/destination.h"
#include "options/completion.h"
#include "options/config.h"
#include "options/help.h"
#include "resources.h"

#include <unistd.h>

/* The first is the default. */
static const struct command *const commands[] = {
	&report_command, &annotate_command, &diff_command, &script_command, NULL,
};

static const struct command *command_named(const char *name)
{
	const struct command *const *command = commands;

	while (*command && !string_equal(name, (*command)->name))
		command++;
	return *command;
}

static enum status complete(const char *const *words, size_t count)
{
	const struct command *named = count > 1 ? command_named(words[0]) : NULL;
	CLEANUP(text_deinit) struct text text = { 0 };

	for (const struct command *const *command = commands; count == 1 && *command; command++)
		text_add_completion(&text, words[0], 0, (*command)->name, (*command)->summary);
	text_add_completions(&text, named ?: commands[0], words, count);
	return write_fully(STDOUT_FILENO, text.items, text.count) ? STATUS_DONE : STATUS_FAILED;
}

/* Options override the configuration. --help works even if that is broken. */
static struct error *gather_settings(struct settings *settings, const struct command *command,
				     int argc, char **argv)
{
	const enum config_scope scope =
		command == &report_command ? CONFIG_FOR_REPORT : CONFIG_FOR_NAMES;
	struct error *config_error = config_load(settings, scope);
	struct error *usage_error = options_parse(command->options, argc, argv, settings);

	settings->verbose &= !settings->quiet;
	if (!usage_error && !settings->help && !settings->version)
		return config_error;
	error_destroy(config_error);
	return usage_error;
}

/* After an option, the name of a command would pass for a report's symbol filter. */
static struct error *check_no_late_command(const string_vector *operands)
{
	if (!operands->count || !command_named(operands->items[0]))
		return NULL;
	return error_new(
		"the command '%s' goes before the options; if you meant a function, use --symbol-filter",
		operands->items[0]);
}

static enum status describe(const struct command *command, struct settings *settings)
{
	CLEANUP(text_deinit) struct text text = { 0 };

	settings->output = NULL;
	if (settings->help)
		text_add_help(&text, command, commands);
	else
		text_add(&text, PROGRAM " " VERSION "\n");

	struct error *error = print_text(settings, &text);
	return error ? fail(error) : STATUS_DONE;
}

static enum status run(const struct command *command, struct settings *settings)
{
	CLEANUP(stopwatch_deinit) struct stopwatch watch;

	stopwatch_init(&watch);

	const enum status status = command->run(settings, &watch);
	if (settings->timing)
		stopwatch_print(&watch);
	return status;
}

static enum status dispatch(int argc, char **argv)
{
	const struct command *named = argc > 1 ? command_named(argv[1]) : NULL;
	const struct command *command = named ?: commands[0];
	const int skipped = named ? 1 : 0;
	CLEANUP(settings_deinit) struct settings settings;

	settings_init(&settings);

	struct error *error = gather_settings(&settings, command, argc - skipped, argv + skipped);
	if (!error && !named)
		error = check_no_late_command(&settings.operands);
	if (error)
		return fail(error);
	return settings.help || settings.version ? describe(command, &settings)
						 : run(command, &settings);
}

int main(int argc, char **argv)
{
	if (argc > 2 && string_equal(argv[1], "--complete"))
		return (int)complete((const char *const *)argv + 2, argc - 2);
	prepare_resources();
	return (int)dispatch(argc, argv);
}
