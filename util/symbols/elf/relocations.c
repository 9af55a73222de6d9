#include "symbols/elf/relocations.h"

struct relocation_reader relocations_in(Elf *elf, Elf_Scn *section)
{
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
		return (struct relocation_reader){};

	Elf_Scn *symbols = elf_getscn(elf, header.sh_link);

	return (struct relocation_reader){
		.elf = elf,
		.entries = elf_getdata(section, NULL),
		.symbols = elf_getdata(symbols, NULL),
		.names = gelf_getshdr(symbols, &header) ? header.sh_link : SHN_UNDEF,
	};
}

bool relocations_next(struct relocation_reader *reader, struct relocation *relocation)
{
	GElf_Rela entry;

	if (!gelf_getrela(reader->entries, reader->next++, &entry))
		return false;
	*relocation = (struct relocation){
		.offset = entry.r_offset,
		.type = GELF_R_TYPE(entry.r_info),
		.addend = entry.r_addend,
	};
	gelf_getsym(reader->symbols, GELF_R_SYM(entry.r_info), &relocation->symbol);
	return true;
}

const char *relocation_name(const struct relocation_reader *reader,
			    const struct relocation *relocation)
{
	const u32 name = relocation->symbol.st_name;
	GElf_Shdr header;
	size_t section_names;

	if (GELF_ST_TYPE(relocation->symbol.st_info) == STT_SECTION &&
	    gelf_getshdr(elf_getscn(reader->elf, relocation->symbol.st_shndx), &header) &&
	    elf_getshdrstrndx(reader->elf, &section_names) == 0)
		return elf_strptr(reader->elf, section_names, header.sh_name);
	return name ? elf_strptr(reader->elf, reader->names, name) : NULL;
}
