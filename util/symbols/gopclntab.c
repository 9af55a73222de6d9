/* The table of functions that Go's runtime needs for its tracebacks, and so survives stripping. */
#include "base/cursor.h"
#include "symbols/elf_symbols.h"

/* Each is named after the release that brought it. */
#define MAGIC_GO_1_2 0xfffffffb
#define MAGIC_GO_1_16 0xfffffffa
#define MAGIC_GO_1_18 0xfffffff0
#define MAGIC_GO_1_20 0xfffffff1

struct go_table {
	struct cursor entries; /* pairs of an address and a record's offset, then the last end */
	struct cursor records; /* each starts with the address again, then the name's offset */
	struct cursor names;
	u64 count;
	u64 text; /* what the addresses are relative to */
	u8 field_size;
};

static u64 read_field(struct cursor *cursor, u8 size)
{
	return size == sizeof(u64) ? cursor_u64(cursor) : cursor_u32(cursor);
}

static struct cursor from_offset(struct cursor cursor, u64 offset)
{
	cursor_bytes(&cursor, offset);
	return cursor;
}

/* Where the header leaves it to the loader, Go's code starts .text unless C was linked in. */
static u64 text_start(const struct elf_file *file)
{
	const struct elf_section *text = elf_file_section(file, ".text");

	return text && !elf_file_section(file, ".init") ? text->header.sh_addr : 0;
}

static bool read_header(struct go_table *table, const struct elf_file *file, struct cursor whole)
{
	enum {
		FIELDS_BETWEEN_NAMES_AND_FUNCTIONS = 3
	};
	struct cursor header = whole;
	const u32 magic = cursor_u32(&header);
	const bool relative = magic == MAGIC_GO_1_18 || magic == MAGIC_GO_1_20;

	if (!(relative || magic == MAGIC_GO_1_16 || magic == MAGIC_GO_1_2) || cursor_u16(&header))
		return false;
	cursor_u8(&header); /* the size of the shortest instruction */

	const u8 word = cursor_u8(&header);
	if (word != (file->header.e_ident[EI_CLASS] == ELFCLASS64 ? sizeof(u64) : sizeof(u32)))
		return false;
	*table = (struct go_table){ .records = whole, .names = whole };
	table->field_size = relative ? sizeof(u32) : word;
	table->count = read_field(&header, word);
	table->entries = header;
	if (magic != MAGIC_GO_1_2) {
		read_field(&header, word); /* the number of source files */
		if (relative && !(table->text = read_field(&header, word) ?: text_start(file)))
			return false;
		table->names = from_offset(whole, read_field(&header, word));
		cursor_array(&header, FIELDS_BETWEEN_NAMES_AND_FUNCTIONS, word);
		table->entries = table->records = from_offset(whole, read_field(&header, word));
	}
	return !header.failed && table->count &&
	       table->count < cursor_left(&table->entries) / 2 / table->field_size;
}

/* Adds all functions or none: each record has to repeat its address. */
static bool add_functions(struct symtab *symtab, struct go_table *table,
			  const struct layout *layout)
{
	const size_t before = symtab->symbols.count;
	u64 entry = read_field(&table->entries, table->field_size);

	for (u64 i = 0; i < table->count; i++) {
		struct cursor record =
			from_offset(table->records, read_field(&table->entries, table->field_size));
		const u64 next = read_field(&table->entries, table->field_size);
		const bool agrees = read_field(&record, table->field_size) == entry;
		struct cursor name = from_offset(table->names, cursor_u32(&record));
		const char *text = cursor_string(&name);
		u64 start;

		if (!agrees || record.failed || name.failed || next < entry) {
			symtab->symbols.count = before;
			return false;
		}
		if (next > entry && layout_from_elf(layout, 0, table->text + entry, &start))
			symtab_add(symtab, start, start + (next - entry), text, STT_FUNC);
		entry = next;
	}
	return true;
}

bool symtab_add_go(struct symtab *symtab, const struct elf_file *code, const struct layout *layout)
{
	const struct elf_section *section =
		elf_file_section(code, ".gopclntab")
			?: elf_file_section(code, ".data.rel.ro.gopclntab");

	/* A linker other than Go's merges it into the data of a position-independent program. */
	if (!section && elf_file_section(code, ".note.go.buildid"))
		section = elf_file_section(code, ".data.rel.ro");
	if (!section)
		return false;

	struct cursor rest =
		cursor_over(section->bytes, section->header.sh_size, elf_file_is_swapped(code));
	for (struct go_table table; cursor_left(&rest); cursor_u32(&rest)) {
		if (read_header(&table, code, rest) && add_functions(symtab, &table, layout))
			return true;
	}
	return false;
}
