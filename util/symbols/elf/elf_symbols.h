/* Filling a symbol table from ELF files. */
#pragma once

#include "symbols/elf/layout.h"
#include "symbols/symtab_builder.h"

/* One .symtab or .dynsym, with its strings. */
struct elf_table {
	const struct elf_file *file;
	Elf_Data *entries;
	size_t count;
	const char *strings;
	size_t strings_size;
};

/* Empty if the section is NULL or damaged. */
struct elf_table elf_table_of(const struct elf_file *file, const struct elf_section *section);

/* Fills `entry` and returns its name, which is empty if there is no such entry. */
const char *elf_table_get(const struct elf_table *table, size_t index, GElf_Sym *entry);

/* Finds a symbol's value by its name, in linear time. */
bool elf_symbol_value(const struct elf_file *file, const char *name, u64 *value);

/* Adds the code and data of a file's table of this type, SHT_SYMTAB or SHT_DYNSYM. */
void symtab_add_elf(struct symtab *symtab, const struct elf_file *file, u32 type,
		    const struct layout *layout, bool in_kernel);

/* Once all tables are added: sorts, gives each symbol an end, and keeps one for each address. */
void symtab_settle_elf(struct symtab *symtab);

/* Names the entries of the procedure linkage tables. The symbols so far must be settled. */
void symtab_add_plt(struct symtab *symtab, const struct elf_file *code,
		    const struct layout *layout);
