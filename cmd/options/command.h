/* A command of the program: its name, its options, and what runs it. */
#pragma once

#include "console/message.h"
#include "console/stopwatch.h"
#include "option.h"

/* What its help has after the options. */
enum help_lists {
	LISTS_NOTHING,
	LISTS_KEYS,
	LISTS_KEYS_AND_FIELDS,
};

struct command {
	const char *name;
	const char *usage; /* what follows the program's name */
	const char *summary;
	const struct option_group *const *options;
	enum help_lists lists;
	enum status (*run)(struct settings *settings, struct stopwatch *watch);
};
