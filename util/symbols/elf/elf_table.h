/* The entries of a .symtab or .dynsym, read in place. */
#pragma once

#include "symbols/elf/elf_file.h"

struct elf_table {
	const u8 *entries;
	size_t count;
	const char *strings; /* the last of them is known to end */
	size_t strings_size;
	bool swap, is_64_bit;
};

/* Empty if the section is NULL or damaged. */
struct elf_table elf_table_of(const struct elf_file *file, const struct elf_section *section);

/* Fills `entry` and returns its name. If there is no such entry, gives zeros and "". */
const char *elf_table_get(const struct elf_table *table, size_t index, GElf_Sym *entry);

/* Finds the value of a symbol in the file's .symtab by its name, in linear time. */
bool elf_symbol_value(const struct elf_file *file, const char *name, u64 *value);
