/* Names for the stubs through which a binary calls into libraries, such as `memcpy@plt`. */
#pragma once

#include "symbols/elf/layout.h"
#include "symbols/names/symtab_builder.h"

/* The symbols so far must be sorted, as symtab_settle_elf() leaves them. */
void symtab_add_plt(struct symtab *symtab, const struct elf_file *code,
		    const struct layout *layout);
