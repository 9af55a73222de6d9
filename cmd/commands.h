/* The program's commands. */
#pragma once

#include "options/command.h"

extern const struct command report_command;
extern const struct command annotate_command;
extern const struct command diff_command;
extern const struct command script_command;
