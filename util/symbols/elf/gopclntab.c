#include "symbols/elf/gopclntab.h"

#include "symbols/elf/encodings.h"

/* Each is named after the release that brought it. */
#define MAGIC_GO_1_2 0xfffffffb
#define MAGIC_GO_1_16 0xfffffffa
#define MAGIC_GO_1_18 0xfffffff0
#define MAGIC_GO_1_20 0xfffffff1

#define FLAG_TOP_FRAME BIT(0)
#define FLAG_WRITES_SP BIT(1)

struct go_table {
	struct cursor entries; /* pairs of an address and a record's offset, then the last end */
	struct cursor records; /* each starts with the address again, then the name's offset */
	struct cursor names;
	struct cursor values; /* of what changes within a function; empty before Go 1.16 */
	u64 count;
	u64 text; /* what the addresses are relative to */
	u8 field_size, instruction_unit;
	u8 words_before_flags; /* in a record, after the name; 0 if it has no flags */
};

static struct cursor from_offset(struct cursor cursor, u64 offset)
{
	cursor_bytes(&cursor, offset);
	return cursor;
}

/* For a header that leaves it to the loader. Go's code starts .text, unless C is linked in. */
static u64 text_start(const struct elf_file *file)
{
	const struct elf_section *text = elf_file_section(file, ".text");

	return text && !elf_file_section(file, ".init") ? text->header.sh_addr : 0;
}

static bool read_header(struct go_table *table, const struct elf_file *file, struct cursor whole)
{
	enum {
		FIELDS_BETWEEN_NAMES_AND_VALUES = 2
	};
	struct cursor header = whole;
	const u32 magic = cursor_u32(&header);
	const bool relative = magic == MAGIC_GO_1_18 || magic == MAGIC_GO_1_20;

	if (!(relative || magic == MAGIC_GO_1_16 || magic == MAGIC_GO_1_2) || cursor_u16(&header))
		return false;

	const u8 instruction_unit = cursor_u8(&header);
	const u8 word = cursor_u8(&header);
	if (word != file->word_size)
		return false;
	*table = (struct go_table){ .records = whole,
				    .names = whole,
				    .instruction_unit = instruction_unit };
	table->field_size = relative ? sizeof(u32) : word;
	table->words_before_flags = magic == MAGIC_GO_1_2 ? 0 : magic == MAGIC_GO_1_20 ? 8 : 7;
	table->count = cursor_word(&header, word);
	table->entries = header;
	if (magic != MAGIC_GO_1_2) {
		cursor_word(&header, word); /* the number of source files */
		if (relative && !(table->text = cursor_word(&header, word) ?: text_start(file)))
			return false;
		table->names = from_offset(whole, cursor_word(&header, word));
		cursor_array(&header, FIELDS_BETWEEN_NAMES_AND_VALUES, word);
		table->values = from_offset(whole, cursor_word(&header, word));
		table->entries = table->records = from_offset(whole, cursor_word(&header, word));
	}
	return !header.failed && table->count &&
	       table->count < cursor_left(&table->entries) / 2 / table->field_size;
}

static u8 read_flags(const struct go_table *table, struct cursor record)
{
	cursor_array(&record, table->words_before_flags, sizeof(u32));
	cursor_u8(&record); /* which of the runtime's special functions it is */
	return table->words_before_flags ? cursor_u8(&record) : 0;
}

static struct cursor read_frame_sizes(const struct go_table *table, struct cursor record)
{
	cursor_array(&record, 2, sizeof(u32)); /* its arguments, and its deferred return */

	const u32 offset = cursor_u32(&record);
	return offset ? from_offset(table->values, offset) : (struct cursor){ 0 };
}

/* Adds all functions or none: each record has to repeat its address. */
static bool read_functions(struct go_table *table, go_functions *functions)
{
	u64 entry = cursor_word(&table->entries, table->field_size);

	for (u64 i = 0; i < table->count; i++) {
		struct cursor record = from_offset(table->records,
						   cursor_word(&table->entries, table->field_size));
		const u64 next = cursor_word(&table->entries, table->field_size);
		const bool agrees = cursor_word(&record, table->field_size) == entry;
		struct cursor name = from_offset(table->names, cursor_u32(&record));
		const struct go_function function = {
			.address = table->text + entry,
			.size = next - entry,
			.name = cursor_string(&name),
			.frame_sizes = read_frame_sizes(table, record),
			.instruction_unit = table->instruction_unit,
			.ends_stack = read_flags(table, record) & (FLAG_TOP_FRAME | FLAG_WRITES_SP),
		};

		if (!agrees || record.failed || name.failed || next < entry) {
			functions->count = 0;
			return false;
		}
		if (function.size)
			vector_push(functions, function);
		entry = next;
	}
	return true;
}

/* The section that holds the table, or NULL. */
static const struct elf_section *find_section(const struct elf_file *code)
{
	const struct elf_section *own = elf_file_section(code, ".gopclntab")
						?: elf_file_section(code, ".data.rel.ro.gopclntab");

	/* A linker other than Go's merges it into the data of a position-independent program. */
	if (!own && elf_file_section(code, ".note.go.buildid"))
		return elf_file_section(code, ".data.rel.ro");
	return own;
}

static go_functions search_section(const struct elf_file *code, struct cursor rest)
{
	go_functions functions = { 0 };

	for (struct go_table table; cursor_left(&rest); cursor_u32(&rest)) {
		if (read_header(&table, code, rest) && read_functions(&table, &functions))
			break;
	}
	return functions;
}

go_functions go_functions_of(const struct elf_file *code)
{
	return search_section(code, elf_section_cursor(code, find_section(code)));
}

const struct go_function *go_function_at(const go_functions *functions, u64 address)
{
	const struct go_function *all = functions->items;
	const size_t after = partition_point(functions->count, i, all[i].address <= address);

	return after && address - all[after - 1].address < all[after - 1].size ? &all[after - 1]
									       : NULL;
}

/* The table has pairs: a change of the value, zigzag-coded, and how far the new value holds. */
bool go_frame_size(const struct go_function *function, u64 address, u32 *size)
{
	struct cursor changes = function->frame_sizes;
	u32 value = UINT32_MAX;

	for (u64 end = function->address; end <= address;) {
		const u32 change = cursor_uleb(&changes);
		const u64 length = cursor_uleb(&changes) * function->instruction_unit;

		if (!change || !length)
			return false;
		value += change & 1 ? ~(change >> 1) : change >> 1;
		end += length;
	}
	*size = value;
	return (s32)value >= 0;
}

bool symtab_add_go(struct symtab *symtab, const struct elf_file *code, const struct layout *layout)
{
	const struct elf_section *section = find_section(code);

	if (!section)
		return false;

	const size_t size = section->header.sh_size;
	go_functions functions = search_section(
		code, cursor_over(symtab_keep(symtab, section->bytes, size), size, code->swap));
	const bool found = functions.count;

	vector_for_each(function, &functions) {
		u64 start;

		if (layout_from_elf(layout, 0, function->address, &start))
			symtab_add(symtab, start, start + function->size, function->name, STT_FUNC);
	}
	vector_deinit(&functions);
	return found;
}
