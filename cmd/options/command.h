/* A command of the program: its name, its options, and what runs it. */
#pragma once

#include "console/message.h"
#include "console/stopwatch.h"
#include "option.h"

struct command {
	const char *name;
	const char *usage; /* what follows the program's name */
	const char *summary;
	const struct option_group *const *options;
	bool takes_keys; /* then its help lists them */
	enum status (*run)(struct settings *settings, struct stopwatch *watch);
};
