/* The entries of a SHT_REL or SHT_RELA section, read in place. */
#pragma once

#include "symbols/elf/elf_table.h"

struct relocation {
	u64 offset;
	u32 type;
	u32 symbol; /* its index in the table of symbols; 0 if it has none */
	s64 addend; /* 0 in a SHT_REL section */
};

struct relocations {
	const struct elf_file *file;
	const u8 *entries;
	size_t count, entry_size;
	struct elf_table symbols;
};

/* Empty if the section is NULL or of another type. */
struct relocations relocations_in(const struct elf_file *file, const struct elf_section *section);

struct relocation relocation_at(const struct relocations *relocations, size_t index);

/* The name of the symbol or section that it refers to; "" if none. */
const char *relocation_name(const struct relocations *relocations,
			    const struct relocation *relocation);
