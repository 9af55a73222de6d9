#include "symbols/elf/elf_symbols.h"

#include "symbols/elf/elf_table.h"

static bool is_code_or_data(const GElf_Sym *entry, const struct elf_section *section)
{
	const u8 visibility = GELF_ST_VISIBILITY(entry->st_other);

	if (!(section->header.sh_flags & SHF_ALLOC))
		return false;
	switch (GELF_ST_TYPE(entry->st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
	case STT_OBJECT:
		return true;
	case STT_NOTYPE:
		return visibility != STV_HIDDEN && visibility != STV_INTERNAL &&
		       (strstr(section->name, "text") || strstr(section->name, "data"));
	default:
		return false;
	}
}

/* Mapping symbols, such as `$x` and `$d`, only mark where code and data alternate. */
static bool is_mapping_symbol(u16 machine, const char *name)
{
	if (machine == EM_ARM || machine == EM_AARCH64)
		return name[0] == '$' && name[1] && strchr("adtx", name[1]) &&
		       (!name[2] || name[2] == '.');
	return machine == EM_RISCV && name[0] == '$' && (name[1] == 'd' || name[1] == 'x');
}

/* Where the code of a symbol starts, which is not always its value. */
static u64 entry_point(const struct elf_file *file, const GElf_Sym *entry,
		       const struct elf_section *section)
{
	const u16 machine = file->header.e_machine;

	if (machine == EM_ARM && GELF_ST_TYPE(entry->st_info) == STT_FUNC)
		return entry->st_value & ~(u64)1; /* the bit that selects Thumb */
	if (machine == EM_PPC64 && section->bytes && string_equal(section->name, ".opd")) {
		struct cursor descriptors = elf_section_cursor(file, section);

		cursor_bytes(&descriptors, entry->st_value - section->header.sh_addr);
		return cursor_u64(&descriptors);
	}
	return entry->st_value;
}

static u64 rest_of_section(const struct elf_section *section, u64 address)
{
	const u64 offset = address - section->header.sh_addr;

	return offset < section->header.sh_size ? section->header.sh_size - offset : 0;
}

/* An entry, or the name of a function, has become zeros. */
static bool is_wiped(const GElf_Sym *entry, const char *name)
{
	if (entry->st_name)
		return GELF_ST_TYPE(entry->st_info) == STT_FUNC && !*name;
	return !entry->st_info && entry->st_shndx == SHN_UNDEF;
}

/* Each would run on over the symbols that are lost. */
static void drop_sizeless(symbol_vector *symbols)
{
	size_t kept = 0;

	vector_for_each(symbol, symbols)
		if (!symbol->sizeless)
			symbols->items[kept++] = *symbol;
	symbols->count = kept;
}

bool symtab_add_elf(struct symtab *symtab, const struct elf_file *file, u32 type,
		    const struct layout *layout, bool in_kernel)
{
	struct elf_table table = elf_table_of(file, elf_file_section_of_type(file, type));
	const size_t sections = MIN(file->sections.count, SHN_LORESERVE);
	bool is_whole = true;

	table.strings = symtab_keep(symtab, table.strings, table.strings_size);
	vector_reserve(&symtab->symbols, table.count);
	for (size_t i = 1; i < table.count; i++) {
		GElf_Sym entry;
		const char *name = elf_table_get(&table, i, &entry);

		is_whole &= !is_wiped(&entry, name);
		if (!*name || entry.st_shndx == SHN_UNDEF || entry.st_shndx >= sections)
			continue;

		const struct elf_section *section = &file->sections.items[entry.st_shndx];
		u64 start;
		if (!is_code_or_data(&entry, section) ||
		    is_mapping_symbol(file->header.e_machine, name) ||
		    (in_kernel && is_kernel_label(name)) ||
		    !layout_from_elf(layout, entry.st_shndx, entry_point(file, &entry, section),
				     &start))
			continue;
		*vector_extend(&symtab->symbols, 1) = (struct symbol){
			.start = start,
			.end = start + (entry.st_size ?: rest_of_section(section, entry.st_value)),
			.raw_name = name,
			.type = GELF_ST_TYPE(entry.st_info),
			.binding = GELF_ST_BIND(entry.st_info),
			.sizeless = !entry.st_size,
		};
	}
	if (!is_whole)
		drop_sizeless(&symtab->symbols);
	return is_whole;
}
