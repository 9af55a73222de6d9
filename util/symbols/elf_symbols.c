#include "symbols/elf_symbols.h"

#include "base/cursor.h"
#include "symbols/demangle.h"

struct elf_table elf_table_of(const struct elf_file *file, const struct elf_section *section)
{
	const struct elf_table none = { .file = file };

	if (!section || section->header.sh_link >= file->sections.count)
		return none;

	const struct elf_section *strings = &file->sections.items[section->header.sh_link];
	const size_t size = strings->header.sh_size;
	Elf_Data *entries =
		elf_getdata(elf_getscn(file->elf, section - file->sections.items), NULL);
	if (!entries || !strings->bytes || !size || strings->bytes[size - 1])
		return none;
	return (struct elf_table){
		.file = file,
		.entries = entries,
		.count = entries->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT),
		.strings = (const char *)strings->bytes,
		.strings_size = size,
	};
}

const char *elf_table_get(const struct elf_table *table, size_t index, GElf_Sym *entry)
{
	if (index < table->count && gelf_getsym(table->entries, (int)index, entry) &&
	    entry->st_name < table->strings_size)
		return table->strings + entry->st_name;
	*entry = (GElf_Sym){ 0 };
	return "";
}

bool elf_symbol_value(const struct elf_file *file, const char *name, u64 *value)
{
	const struct elf_table table =
		elf_table_of(file, elf_file_section_of_type(file, SHT_SYMTAB));

	/* Backwards, since global symbols come last. */
	for (size_t i = *name ? table.count : 0; i--;) {
		GElf_Sym entry;

		if (string_equal(elf_table_get(&table, i, &entry), name)) {
			*value = entry.st_value;
			return true;
		}
	}
	return false;
}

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

/* These mark where code and data alternate. */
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
		struct cursor descriptors = cursor_over(section->bytes, section->header.sh_size,
							elf_file_is_swapped(file));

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

void symtab_add_elf(struct symtab *symtab, const struct elf_file *file, u32 type,
		    const struct layout *layout, bool in_kernel)
{
	const struct elf_table table = elf_table_of(file, elf_file_section_of_type(file, type));
	const size_t sections = MIN(file->sections.count, SHN_LORESERVE);

	vector_reserve(&symtab->symbols, table.count);
	for (size_t i = 1; i < table.count; i++) {
		GElf_Sym entry;
		const char *name = elf_table_get(&table, i, &entry);

		if (!entry.st_name || entry.st_shndx == SHN_UNDEF || entry.st_shndx >= sections)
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
}

/* Higher is better. */
static unsigned alias_rank(const struct symbol *symbol)
{
	return (symbol->end != symbol->start) << 3 | (symbol->type != STT_NOTYPE) << 2 |
	       (symbol->binding != STB_WEAK) << 1 | (symbol->binding == STB_GLOBAL);
}

/*
 * Whether two names are equal but for the digit that tells the variants of a C++ constructor or
 * destructor apart. Most aliases are such, and would tie after the cost of demangling.
 */
static bool are_variants(const char *a, const char *b)
{
	size_t at = 0;

	while (a[at] && a[at] == b[at])
		at++;
	if (!a[at] || !b[at])
		return a[at] == b[at];
	return at && (a[at - 1] == 'C' || a[at - 1] == 'D') && string_equal(a + at + 1, b + at + 1);
}

static const char *shown_name(const struct symtab *symtab, const char *name, struct text *buffer)
{
	return symtab->demangle && demangle(buffer, name, DEMANGLE_FULL) ? text_string(buffer)
									 : name;
}

static bool is_better_name(const struct symtab *symtab, const char *raw, const char *raw_rival)
{
	if (are_variants(raw, raw_rival))
		return false;

	CLEANUP(text_deinit) struct text buffer = { 0 };
	CLEANUP(text_deinit) struct text rival_buffer = { 0 };
	const char *name = shown_name(symtab, raw, &buffer);
	const char *rival = shown_name(symtab, raw_rival, &rival_buffer);
	const int order = COMPARE(strspn(rival, "_"), strspn(name, "_"))
				  ?: COMPARE(strlen(name), strlen(rival));

	if (order)
		return order > 0;
	return string_starts_with(rival, "SyS") || string_starts_with(rival, "compat_SyS");
}

static bool is_better_alias(const struct symtab *symtab, const struct symbol *symbol,
			    const struct symbol *rival)
{
	if (alias_rank(symbol) != alias_rank(rival))
		return alias_rank(symbol) > alias_rank(rival);
	return is_better_name(symtab, symbol->raw_name, rival->raw_name);
}

void symtab_settle_elf(struct symtab *symtab)
{
	symtab_sort(symtab);

	struct symbol *symbols = symtab->symbols.items;
	const size_t count = symtab->symbols.count;
	size_t kept = 0;
	for (size_t i = 0; i < count; i++) {
		struct symbol symbol = symbols[i];
		struct symbol *rival = kept ? &symbols[kept - 1] : NULL;

		if (symbol.sizeless)
			symbol.end = MIN(symbol.end, i + 1 < count ? symbols[i + 1].start
								   : last_symbol_end(symbol.start));
		if (!rival || rival->start != symbol.start)
			symbols[kept++] = symbol;
		else if (is_better_alias(symtab, &symbol, rival))
			*rival = symbol;
	}
	symtab->symbols.count = kept;
}
