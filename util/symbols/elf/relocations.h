/* The entries of a SHT_RELA section, each with its symbol. */
#pragma once

#include "base/types.h"

#include <gelf.h>

struct relocation {
	u64 offset;
	u32 type;
	s64 addend;
	GElf_Sym symbol; /* all zeros if it has none */
};

struct relocation_reader {
	Elf *elf;
	Elf_Data *entries, *symbols;
	size_t names; /* the section with the symbols' names */
	int next;
};

struct relocation_reader relocations_in(Elf *elf, Elf_Scn *section);
bool relocations_next(struct relocation_reader *reader, struct relocation *relocation);

/* The symbol or section that it refers to; NULL if none. */
const char *relocation_name(const struct relocation_reader *reader,
			    const struct relocation *relocation);
