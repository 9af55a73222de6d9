/* The program's commands. */
#pragma once

#include "console/message.h"
#include "console/stopwatch.h"
#include "options/option.h"

struct command {
	const char *name;
	const char *usage; /* what follows the program's name */
	const char *summary;
	const struct option_group *const *options;
	bool takes_keys; /* then its help lists them */
	enum status (*run)(struct settings *settings, struct stopwatch *watch);
};

extern const struct command report_command;
extern const struct command annotate_command;
extern const struct command diff_command;
extern const struct command script_command;
