/* What follows a step of a branch history, such as ` (cycles:7)`. */
#pragma once

#include "profile/calls/call_graph.h"

void text_add_step_note(struct text *out, const struct step_note *note, u16 elf_machine);
