/* Filling a symbol table from ELF files. */
#pragma once

#include "symbols/elf/layout.h"
#include "symbols/names/symtab_builder.h"

/*
 * Adds the code and data of a file's table of this type, SHT_SYMTAB or SHT_DYNSYM. False if a part
 * of the table is lost.
 */
bool symtab_add_elf(struct symtab *symtab, const struct elf_file *file, u32 type,
		    const struct layout *layout, bool in_kernel);
