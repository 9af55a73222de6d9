#include "symbols/unnamed.h"

#include "base/int_map.h"
#include "symbols/dwarf/cursor.h"

#include <dwarf.h>

struct frame_section {
	const struct elf_section *section;
	u8 word_size;
	struct int_map encodings; /* of addresses, by the offset of the CIE */
};

static void put_beneath(struct symtab *symtab, symbol_vector *groups)
{
	vector_for_each(symbol, &symtab->symbols)
		*vector_extend(groups, 1) = *symbol;
	vector_deinit(&symtab->symbols);
	symtab->symbols = *groups;
}

static void add_group(struct symtab *symtab, symbol_vector *groups, u64 start, u64 end,
		      const struct text *name)
{
	*vector_extend(groups, 1) = (struct symbol){
		.start = start,
		.end = end,
		.raw_name = arena_string(&symtab->names, name->items, name->count),
		.type = STT_FUNC,
		.made_up = true,
	};
}

static u64 read_number(const struct frame_section *frames, struct cursor *cursor, u8 encoding)
{
	enum {
		FORMAT_BITS = 0x0f
	};

	switch (encoding & FORMAT_BITS) {
	case DW_EH_PE_absptr:
		return cursor_word(cursor, frames->word_size);
	case DW_EH_PE_udata4:
		return cursor_u32(cursor);
	case DW_EH_PE_sdata4:
		return (s32)cursor_u32(cursor);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return cursor_u64(cursor);
	default:
		cursor->failed = true;
		return 0;
	}
}

/* How the FDEs of a CIE encode addresses, which its augmentation tells among other things. */
static u8 address_encoding(const struct frame_section *frames, struct cursor *cie)
{
	const u8 version = cursor_u8(cie);
	const char *letters = cursor_string(cie);

	if (*letters != 'z')
		return DW_EH_PE_absptr;
	cursor_uleb(cie); /* code alignment */
	cursor_sleb(cie); /* data alignment */
	if (version == 1) /* the return address register */
		cursor_u8(cie);
	else
		cursor_uleb(cie);
	cursor_uleb(cie); /* the length of what follows */
	for (; *letters; letters++) {
		if (*letters == 'R')
			return cursor_u8(cie);
		if (*letters == 'P')
			read_number(frames, cie, cursor_u8(cie));
		else if (*letters == 'L')
			cursor_u8(cie);
	}
	return DW_EH_PE_absptr;
}

/* True if the entry is an FDE; a CIE is noted for the FDEs to come. */
static bool read_entry(struct frame_section *frames, struct cursor *all, u64 *start, u64 *size)
{
	enum {
		BASE_BITS = 0x70
	};
	const u8 *bytes = frames->section->bytes;
	const u64 offset = all->at - bytes;
	u8 offset_size;
	struct cursor entry = cursor_unit(all, &offset_size);
	const u64 pointer_offset = entry.failed ? 0 : entry.at - bytes;
	const u32 distance_to_cie = cursor_u32(&entry);

	if (!distance_to_cie) {
		int_map_at(&frames->encodings, offset, address_encoding(frames, &entry));
		return false;
	}

	const u64 *encoding = int_map_find(&frames->encodings, pointer_offset - distance_to_cie);
	if (!encoding)
		return false;

	const u64 here = frames->section->header.sh_addr + (entry.at - bytes);
	*start = read_number(frames, &entry, *encoding) +
		 ((*encoding & BASE_BITS) == DW_EH_PE_pcrel ? here : 0);
	*size = read_number(frames, &entry, *encoding);
	return !entry.failed;
}

void symtab_group_by_function(struct symtab *symtab, const struct dso *dso,
			      const struct binary_files *files)
{
	const struct elf_file *code = dso_in_kernel(dso) ? NULL : files->code;
	const struct elf_section *section = code ? elf_file_section(code, ".eh_frame") : NULL;

	if (!section)
		return;

	struct frame_section frames = {
		.section = section,
		.word_size = code->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4,
	};
	struct cursor all =
		cursor_over(section->bytes, section->header.sh_size, elf_file_is_swapped(code));
	CLEANUP(text_deinit) struct text name = { 0 };
	symbol_vector groups = { 0 };

	while (cursor_left(&all)) {
		u64 elf_address, size, start;

		if (!read_entry(&frames, &all, &elf_address, &size) ||
		    !layout_from_elf(&files->layout, 0, elf_address, &start))
			continue;
		name.count = 0;
		text_add(&name, dso->name);
		text_add(&name, "+0x");
		text_add_hex(&name, start, 1);
		add_group(symtab, &groups, start, start + size, &name);
	}
	int_map_deinit(&frames.encodings);
	put_beneath(symtab, &groups);
}

void symtab_group_by_dso(struct symtab *symtab, const struct dso *dso)
{
	CLEANUP(text_deinit) struct text name = { 0 };
	symbol_vector groups = { 0 };

	text_printf(&name, *dso->name == '[' ? "%s" : "[%s]", dso->name);
	add_group(symtab, &groups, 0, UINT64_MAX, &name);
	put_beneath(symtab, &groups);
}
