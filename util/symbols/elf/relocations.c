#include "symbols/elf/relocations.h"

#include "symbols/elf/encodings.h"

struct relocations relocations_in(const struct elf_file *file, const struct elf_section *section)
{
	const u32 type = section && section->bytes ? section->header.sh_type : SHT_NULL;

	if (type != SHT_REL && type != SHT_RELA)
		return (struct relocations){ .file = file };

	const size_t entry_size = (size_t)file->word_size * (type == SHT_RELA ? 3 : 2);
	return (struct relocations){
		.file = file,
		.entries = section->bytes,
		.count = section->header.sh_size / entry_size,
		.entry_size = entry_size,
		.symbols = elf_table_of(file, elf_file_section_at(file, section->header.sh_link)),
	};
}

struct relocation relocation_at(const struct relocations *relocations, size_t index)
{
	const struct elf_file *file = relocations->file;
	const size_t size = relocations->entry_size;
	struct cursor fields = cursor_over(relocations->entries + index * size, size, file->swap);
	const u64 offset = cursor_word(&fields, file->word_size);
	const u64 info = cursor_word(&fields, file->word_size);
	const u64 addend = cursor_word(&fields, file->word_size);

	if (file->word_size == sizeof(u64))
		return (struct relocation){ offset, ELF64_R_TYPE(info), ELF64_R_SYM(info),
					    (s64)addend };
	return (struct relocation){ offset, ELF32_R_TYPE(info), ELF32_R_SYM(info), (s32)addend };
}

const char *relocation_name(const struct relocations *relocations,
			    const struct relocation *relocation)
{
	GElf_Sym symbol;
	const char *name = elf_table_get(&relocations->symbols, relocation->symbol, &symbol);
	const struct elf_section *section = elf_file_section_at(relocations->file, symbol.st_shndx);

	return section && GELF_ST_TYPE(symbol.st_info) == STT_SECTION ? section->name : name;
}
