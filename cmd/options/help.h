/* The text of --help. */
#pragma once

#include "command.h"

/* `commands` ends in NULL. The help of the first, which is the default, lists them all. */
void text_add_help(struct text *out, const struct command *command,
		   const struct command *const *commands);
