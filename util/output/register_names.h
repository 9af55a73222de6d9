/* What the sampled registers are called. */
#pragma once

#include "base/text.h"

#define REGISTER_NAME_WIDTH 5

/* `index` is in perf's numbering. A register without a name goes by that number. */
void text_add_register_name(struct text *out, u16 elf_machine, unsigned index);
