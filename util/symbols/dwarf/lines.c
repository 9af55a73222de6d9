#include "symbols/dwarf/lines.h"

#include "base/text.h"
#include "symbols/dwarf/units.h"
#include "symbols/elf/encodings.h"

#include <dwarf.h>

struct field {
	const char *string;
	u64 number;
};

static struct field string_field(const struct line_table *table, struct cursor *header,
				 enum debug_section section)
{
	struct cursor strings =
		debug_file_cursor(table->file, section, cursor_word(header, table->offset_size));

	/* String sections end with a NUL. */
	return (struct field){ .string = cursor_left(&strings) ? (const char *)strings.at : NULL };
}

static struct field read_field(const struct line_table *table, struct cursor *header, u64 form)
{
	switch (form) {
	case DW_FORM_string:
		return (struct field){ .string = cursor_string(header) };
	case DW_FORM_line_strp:
		return string_field(table, header, DEBUG_LINE_STR);
	case DW_FORM_strp:
		return string_field(table, header, DEBUG_STR);
	case DW_FORM_udata:
		return (struct field){ .number = cursor_uleb(header) };
	case DW_FORM_data1:
		return (struct field){ .number = cursor_u8(header) };
	case DW_FORM_data2:
		return (struct field){ .number = cursor_u16(header) };
	case DW_FORM_data4:
		return (struct field){ .number = cursor_u32(header) };
	case DW_FORM_data8:
		return (struct field){ .number = cursor_u64(header) };
	case DW_FORM_data16:
		cursor_bytes(header, 16);
		break;
	case DW_FORM_block:
		cursor_bytes(header, cursor_uleb(header));
		break;
	default:
		header->failed = true;
	}
	return (struct field){};
}

/* DWARF 5 describes the fields of an entry, and then lists the entries. */
static void read_described_entries(const struct line_table *table, struct cursor *header,
				   line_file_vector *entries)
{
	const u8 field_count = cursor_u8(header);
	const struct cursor description = *header;

	for (unsigned i = 0; i < 2U * field_count; i++)
		cursor_uleb(header);

	for (u64 left = cursor_uleb(header); left && field_count && !header->failed; left--) {
		struct cursor fields = description;
		struct line_file entry = {};

		for (unsigned i = 0; i < field_count; i++) {
			const u64 content = cursor_uleb(&fields);
			const struct field field = read_field(table, header, cursor_uleb(&fields));

			if (content == DW_LNCT_path)
				entry.name = field.string;
			else if (content == DW_LNCT_directory_index)
				entry.directory = field.number;
		}
		vector_push(entries, entry);
	}
}

/* Before DWARF 5 the lists are numbered from 1, and end with an empty name. */
static void read_fixed_entries(struct line_table *table, struct cursor *header)
{
	vector_push(&table->directories, (struct line_file){ .name = table->unit_directory });
	for (const char *name; *(name = cursor_string(header));)
		vector_push(&table->directories, (struct line_file){ .name = name });

	vector_push(&table->files, (struct line_file){});
	for (const char *name; *(name = cursor_string(header));) {
		vector_push(&table->files,
			    (struct line_file){ .name = name, .directory = cursor_uleb(header) });
		cursor_uleb(header); /* time */
		cursor_uleb(header); /* size */
	}
}

static bool read_header(struct line_table *table, u64 offset)
{
	struct cursor section = debug_file_cursor(table->file, DEBUG_LINE, offset);
	struct cursor unit = cursor_unit(&section, &table->offset_size);
	const u16 version = cursor_u16(&unit);

	if (version < 2 || version > 5)
		return false;
	if (version == 5)
		cursor_bytes(&unit, 2); /* the sizes of an address and a segment */

	struct cursor header = cursor_slice(&unit, cursor_word(&unit, table->offset_size));

	table->program = unit;
	table->instruction_size = cursor_u8(&header);
	if (version >= 4)
		cursor_u8(&header); /* operations per instruction, for VLIW */
	cursor_u8(&header);	    /* whether rows are statements */
	/* NOLINTNEXTLINE(bugprone-signed-char-misuse,cert-str34-c): the field is signed */
	table->line_base = (int8_t)cursor_u8(&header);
	table->line_range = cursor_u8(&header);
	table->opcode_base = cursor_u8(&header);
	table->operand_counts = cursor_bytes(&header, (u64)table->opcode_base - 1);
	if (version == 5) {
		read_described_entries(table, &header, &table->directories);
		read_described_entries(table, &header, &table->files);
	} else {
		read_fixed_entries(table, &header);
	}
	return !header.failed && table->line_range;
}

void line_table_init(struct line_table *table, const struct debug_file *file, Dwarf_Die *unit)
{
	*table = (struct line_table){
		.file = file,
		.unit_directory = die_string(unit, DW_AT_comp_dir),
	};
	if (!read_header(table, die_number(unit, DW_AT_stmt_list, UINT64_MAX))) {
		table->is_damaged = dwarf_hasattr(unit, DW_AT_stmt_list);
		table->files.count = 0;
		table->program = cursor_over(NULL, 0, false);
	}
}

void line_table_deinit(struct line_table *table)
{
	vector_deinit(&table->directories);
	vector_deinit(&table->files);
}

/* As the shell's cd would: an absolute part replaces what came before. */
static void add_path_part(struct text *path, const char *part)
{
	if (!part || !*part)
		return;
	if (*part == '/')
		path->count = 0;
	else if (path->count && vector_last(path) != '/')
		text_add_char(path, '/');
	text_add(path, part);
}

const char *line_table_path(struct line_table *table, u32 file, struct arena *arena)
{
	if (file >= table->files.count)
		return NULL;

	struct line_file *entry = &table->files.items[file];

	table->is_damaged |= entry->name && !*entry->name;
	if (!entry->path && entry->name && *entry->name &&
	    entry->directory < table->directories.count) {
		CLEANUP(text_deinit) struct text path = {};

		/* The first directory is the compiler's own, and the others start from there. */
		add_path_part(&path, table->directories.items[0].name);
		if (entry->directory)
			add_path_part(&path, table->directories.items[entry->directory].name);
		add_path_part(&path, entry->name);
		entry->path = arena_string(arena, text_string(&path), path.count);
	}
	return entry->path;
}

struct row {
	u64 address;
	u32 file, line;
};

static const struct row first_row = { .file = 1, .line = 1 };

/* Walks the probes in step with the rows of a sequence, whose addresses only rise. */
struct matcher {
	struct probes probes;
	size_t unanswered;
	u64 code_start;
	bool in_sequence, met_hole;
	struct row previous;
	struct probe *next; /* the first probe at or above the previous row */
};

/* A row holds until the next, so each new one settles the probes below it. */
static ALWAYS_INLINE void match_row(struct matcher *matcher, struct row row)
{
	struct probe *const end = probes_end(matcher->probes);

	if (unlikely(!matcher->in_sequence)) {
		const bool discarded = row.address < matcher->code_start;

		matcher->in_sequence = true;
		matcher->next = discarded ? end : probes_from(matcher->probes, row.address);
	}
	for (; matcher->next < end && matcher->next->address < row.address; matcher->next++) {
		struct probe *probe = matcher->next;

		if (probe->has_line)
			continue;
		probe->has_line = true;
		probe->file = matcher->previous.file;
		probe->line = matcher->previous.line;
		matcher->unanswered--;
	}
	matcher->previous = row;
}

static void run_extended_opcode(struct cursor *program, struct row *row, struct matcher *matcher)
{
	struct cursor operands = cursor_slice(program, cursor_uleb(program));

	/* Zeros may pad the end. Elsewhere, the next rows would follow on from lost ones. */
	if (unlikely(!cursor_left(&operands))) {
		while (cursor_left(program) && !*program->at)
			cursor_u8(program);
		matcher->met_hole = matcher->in_sequence || cursor_left(program);
		return;
	}
	switch (cursor_u8(&operands)) {
	case DW_LNE_end_sequence:
		match_row(matcher, *row);
		matcher->in_sequence = false;
		*row = first_row;
		break;
	case DW_LNE_set_address:
		row->address = cursor_word(&operands, cursor_left(&operands));
		break;
	default:
		break;
	}
}

static u64 special_advance(const struct line_table *table, u8 opcode)
{
	return (u64)((u8)(opcode - table->opcode_base) / table->line_range) *
	       table->instruction_size;
}

static void run_opcode(const struct line_table *table, struct cursor *program, struct row *row,
		       struct matcher *matcher)
{
	const u8 opcode = cursor_u8(program);

	if (opcode >= table->opcode_base) {
		row->address += special_advance(table, opcode);
		row->line +=
			table->line_base + (u8)(opcode - table->opcode_base) % table->line_range;
		match_row(matcher, *row);
		return;
	}
	switch (opcode) {
	case 0:
		run_extended_opcode(program, row, matcher);
		break;
	case DW_LNS_copy:
		match_row(matcher, *row);
		break;
	case DW_LNS_advance_pc:
		row->address += cursor_uleb(program) * table->instruction_size;
		break;
	case DW_LNS_const_add_pc:
		row->address += special_advance(table, UINT8_MAX);
		break;
	case DW_LNS_fixed_advance_pc:
		row->address += cursor_u16(program);
		break;
	case DW_LNS_advance_line:
		row->line += cursor_sleb(program);
		break;
	case DW_LNS_set_file:
		row->file = cursor_uleb(program);
		break;
	default:
		for (unsigned left = table->operand_counts[opcode - 1]; left; left--)
			cursor_uleb(program);
	}
}

void line_table_find(struct line_table *table, struct probes probes)
{
	struct cursor program = table->program;
	struct row row = first_row;
	struct matcher matcher = {
		.probes = probes,
		.unanswered = probes.count,
		.code_start = table->file->code_start,
	};

	while (matcher.unanswered && cursor_left(&program) && !matcher.met_hole)
		run_opcode(table, &program, &row, &matcher);
	table->is_damaged |= matcher.met_hole;
}
