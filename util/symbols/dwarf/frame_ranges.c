#include "symbols/dwarf/frame_ranges.h"

#include "base/int_map.h"
#include "symbols/dwarf/cursor.h"

#include <dwarf.h>

/* The two parts of a DW_EH_PE_* encoding. */
#define FORMAT_BITS 0x0f
#define BASE_BITS 0x70

struct frame_section {
	const struct elf_section *section;
	u8 word_size;
	struct int_map encodings; /* of addresses, by the offset of the CIE */
};

static u64 read_number(const struct frame_section *frames, struct cursor *cursor, u8 encoding)
{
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
static bool read_entry(struct frame_section *frames, struct cursor *all, struct frame_range *range)
{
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
	range->address = read_number(frames, &entry, *encoding) +
			 ((*encoding & BASE_BITS) == DW_EH_PE_pcrel ? here : 0);
	range->size = read_number(frames, &entry, *encoding);
	return !entry.failed;
}

frame_ranges frame_ranges_of(const struct elf_file *code)
{
	struct frame_section frames = { elf_file_section(code, ".eh_frame"), code->word_size };
	struct cursor all = elf_section_cursor(code, frames.section);
	frame_ranges ranges = { 0 };

	for (struct frame_range range; cursor_left(&all);)
		if (read_entry(&frames, &all, &range))
			vector_push(&ranges, range);
	int_map_deinit(&frames.encodings);
	return ranges;
}
