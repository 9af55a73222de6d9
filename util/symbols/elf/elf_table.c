#include "symbols/elf/elf_table.h"

#include "base/text.h"

static size_t entry_size(bool is_64_bit)
{
	return is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
}

struct elf_table elf_table_of(const struct elf_file *file, const struct elf_section *section)
{
	if (!section ||
	    (section->header.sh_type != SHT_SYMTAB && section->header.sh_type != SHT_DYNSYM))
		return (struct elf_table){ 0 };

	const struct cursor entries = elf_section_cursor(file, section);
	const struct cursor strings =
		elf_section_cursor(file, elf_file_section_at(file, section->header.sh_link));
	const bool is_64_bit = file->word_size == sizeof(u64);

	if (!cursor_left(&strings) || strings.end[-1])
		return (struct elf_table){ 0 };
	return (struct elf_table){
		.entries = entries.at,
		.count = cursor_left(&entries) / entry_size(is_64_bit),
		.strings = (const char *)strings.at,
		.strings_size = cursor_left(&strings),
		.swap = file->swap,
		.is_64_bit = is_64_bit,
	};
}

/* The two classes have the same fields, in another order. */
static GElf_Sym read_entry(const struct elf_table *table, size_t index)
{
	const size_t size = entry_size(table->is_64_bit);
	struct cursor fields = cursor_over(table->entries + index * size, size, table->swap);
	GElf_Sym entry = { .st_name = cursor_u32(&fields) };

	if (!table->is_64_bit) {
		entry.st_value = cursor_u32(&fields);
		entry.st_size = cursor_u32(&fields);
	}
	entry.st_info = cursor_u8(&fields);
	entry.st_other = cursor_u8(&fields);
	entry.st_shndx = cursor_u16(&fields);
	if (table->is_64_bit) {
		entry.st_value = cursor_u64(&fields);
		entry.st_size = cursor_u64(&fields);
	}
	return entry;
}

const char *elf_table_get(const struct elf_table *table, size_t index, GElf_Sym *entry)
{
	if (index < table->count) {
		*entry = read_entry(table, index);
		if (entry->st_name < table->strings_size)
			return table->strings + entry->st_name;
	}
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
