#include "symbols/elf/frames.h"

#include "symbols/elf/encodings.h"

#include <dwarf.h>

/* The two parts of a DW_EH_PE_* encoding. */
#define FORMAT_BITS 0x0f
#define BASE_BITS 0x70

struct frame_section eh_frame_of(const struct elf_file *code)
{
	const struct elf_section *section = elf_file_section(code, ".eh_frame");

	return (struct frame_section){ elf_section_cursor(code, section),
				       section ? section->header.sh_addr : 0, code->word_size,
				       true };
}

static u64 read_number(const struct frame_section *section, struct cursor *cursor, u8 encoding)
{
	switch (encoding & FORMAT_BITS) {
	case DW_EH_PE_absptr:
		return cursor_word(cursor, section->word_size);
	case DW_EH_PE_uleb128:
		return cursor_uleb(cursor);
	case DW_EH_PE_sleb128:
		return cursor_sleb(cursor);
	case DW_EH_PE_udata2:
		return cursor_u16(cursor);
	case DW_EH_PE_sdata2:
		return (int16_t)cursor_u16(cursor);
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

static u64 offset_of(const struct frame_section *section, const struct cursor *cursor)
{
	return (uintptr_t)cursor->at - (uintptr_t)section->bytes.at;
}

u64 frame_read_pointer(const struct frame_section *section, struct cursor *cursor, u8 encoding)
{
	const u64 here = section->address + offset_of(section, cursor);
	const u64 number = read_number(section, cursor, encoding);

	if ((encoding & BASE_BITS) == DW_EH_PE_pcrel)
		return here + number;
	cursor->failed |= (encoding & BASE_BITS) != DW_EH_PE_absptr;
	return number;
}

/* Gives the contents of an entry, and returns the offset of its CIE: its own, if it is one. */
static u64 open_entry(const struct frame_section *section, u64 offset, struct cursor *contents)
{
	struct cursor rest = section->bytes;
	u8 offset_size;

	cursor_bytes(&rest, offset);
	*contents = cursor_unit(&rest, &offset_size);

	const u64 here = offset_of(section, contents);
	const u64 link = cursor_word(contents, offset_size);
	if (section->is_eh_frame)
		return link ? here - link : offset;
	return link == (offset_size == sizeof(u64) ? UINT64_MAX : UINT32_MAX) ? offset : link;
}

/* Each letter after the `z` announces a field. Those after an unknown one cannot be found. */
static void read_augmentation(struct frame_entry *entry, const char *letters, struct cursor data)
{
	for (; !data.failed; letters++) {
		if (*letters == 'R')
			entry->pointer_encoding = cursor_u8(&data);
		else if (*letters == 'P') /* the personality routine */
			read_number(entry->section, &data, cursor_u8(&data));
		else if (*letters == 'L') /* the encoding of language-specific data */
			cursor_u8(&data);
		else if (*letters == 'S')
			entry->signal_frame = true;
		else if (*letters != 'B' && *letters != 'G') /* AArch64's key and tags */
			return;
	}
}

static bool read_cie(struct frame_entry *entry, u64 offset)
{
	struct cursor cie;

	if (open_entry(entry->section, offset, &cie) != offset)
		return false;

	const u8 version = cursor_u8(&cie);
	const char *letters = cursor_string(&cie);
	if (version == 4)
		cursor_bytes(&cie, 2); /* the sizes of an address and a segment */
	entry->code_alignment = cursor_uleb(&cie);
	entry->data_alignment = cursor_sleb(&cie);
	entry->return_register = version == 1 ? cursor_u8(&cie) : cursor_uleb(&cie);
	entry->has_augmentation_data = *letters == 'z';
	if (entry->has_augmentation_data)
		read_augmentation(entry, letters + 1, cursor_slice(&cie, cursor_uleb(&cie)));
	else if (string_equal(letters, "S"))
		entry->signal_frame = true;
	else if (*letters)
		return false;
	entry->common_program = cie;
	return !cie.failed && (version == 1 || version == 3 || version == 4);
}

bool frame_entry_at(const struct frame_section *section, u64 offset, struct frame_entry *entry)
{
	struct cursor fde;
	const u64 cie = open_entry(section, offset, &fde);

	*entry = (struct frame_entry){ .section = section, .pointer_encoding = DW_EH_PE_absptr };
	if (cie == offset || !read_cie(entry, cie))
		return false;
	entry->address = frame_read_pointer(section, &fde, entry->pointer_encoding);
	entry->size = read_number(section, &fde, entry->pointer_encoding);
	if (entry->has_augmentation_data)
		cursor_bytes(&fde, cursor_uleb(&fde));
	entry->own_program = fde;
	return !fde.failed;
}

frame_ranges frame_ranges_of(const struct frame_section *section)
{
	frame_ranges ranges = { 0 };
	u8 offset_size;

	for (struct cursor rest = section->bytes; cursor_left(&rest);
	     cursor_unit(&rest, &offset_size)) {
		const u64 offset = offset_of(section, &rest);
		struct frame_entry entry;

		/* The linker leaves code that it discarded at address 0. */
		if (frame_entry_at(section, offset, &entry) && entry.address && entry.size)
			vector_push(&ranges,
				    (struct frame_range){ entry.address, entry.size, offset });
	}
	return ranges;
}
