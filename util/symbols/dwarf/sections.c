#include "symbols/dwarf/sections.h"

#include "base/text.h"
#include "symbols/dwarf/relocate.h"
#include "symbols/elf/encodings.h"

#include <libdeflate.h>
#include <zstd.h>

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

/* More than deflate can achieve, so a header that claims it is damaged. */
#define EXPANSION_LIMIT 2048
#define GNU_MAGIC "ZLIB"

const char debug_section_names[DEBUG_SECTION_COUNT][DEBUG_NAME_SIZE] = {
	[DEBUG_INFO] = ".debug_info",
	[DEBUG_ABBREV] = ".debug_abbrev",
	[DEBUG_STR] = ".debug_str",
	[DEBUG_LINE_STR] = ".debug_line_str",
	[DEBUG_STR_OFFSETS] = ".debug_str_offsets",
	[DEBUG_ADDR] = ".debug_addr",
	[DEBUG_RANGES] = ".debug_ranges",
	[DEBUG_RNGLISTS] = ".debug_rnglists",
	[DEBUG_ARANGES] = ".debug_aranges",
	[DEBUG_LINE] = ".debug_line",
	[DEBUG_CU_INDEX] = ".debug_cu_index",
	[DEBUG_FRAME] = ".debug_frame",
};

/* DEBUG_SECTION_COUNT if the section is of no use here. */
static enum debug_section section_called(const char *name, const char *suffix)
{
	if (name[0] != '.')
		return DEBUG_SECTION_COUNT;
	name += name[1] == 'z' ? 2 : 1;

	for (enum debug_section section = 0; section < DEBUG_SECTION_COUNT; section++) {
		const char *stem = debug_section_names[section] + 1;

		if (string_starts_with(name, stem) &&
		    string_equal(name + strlen(stem), section == DEBUG_CU_INDEX ? "" : suffix))
			return section;
	}
	return DEBUG_SECTION_COUNT;
}

static struct stored_section describe_section(const struct elf_file *elf,
					      const struct elf_section *section)
{
	struct cursor contents = elf_section_cursor(elf, section);
	struct stored_section stored = {
		.full_size = cursor_left(&contents),
		.index = section - elf->sections.items,
	};

	if (section->header.sh_flags & SHF_COMPRESSED) {
		stored.compression = cursor_u32(&contents);
		cursor_bytes(&contents, elf->word_size - sizeof(u32));
		stored.full_size = cursor_word(&contents, elf->word_size);
		cursor_bytes(&contents, elf->word_size); /* the alignment */
		contents.failed |= !stored.compression;
	} else if (string_starts_with(section->name, ".z")) {
		cursor_bytes(&contents, strlen(GNU_MAGIC));
		contents.swap = BYTE_ORDER != BIG_ENDIAN;
		stored.compression = ELFCOMPRESS_ZLIB;
		stored.full_size = cursor_u64(&contents);
	}
	stored.span = (struct span){ contents.at, cursor_left(&contents) };
	if (contents.failed || stored.full_size / EXPANSION_LIMIT > stored.span.size)
		return (struct stored_section){};
	return stored;
}

void debug_file_init(struct debug_file *file, const struct elf_file *elf, const char *suffix)
{
	*file = (struct debug_file){ .elf = elf, .code_start = UINT64_MAX };
	if (!elf)
		return;
	file->swap = elf->swap;
	file->needs_relocation = elf->header.e_type == ET_REL && !*suffix;
	vector_for_each(section, &elf->sections) {
		const enum debug_section kind = section_called(section->name, suffix);

		if (section->header.sh_flags & SHF_EXECINSTR)
			file->code_start = MIN(file->code_start, section->header.sh_addr);
		/* The last one counts: type units may come first, under the same name. */
		if (kind != DEBUG_SECTION_COUNT && section->bytes)
			file->stored[kind] = describe_section(elf, section);
	}
}

void debug_file_deinit(struct debug_file *file)
{
	for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++)
		if (file->stored[i].copy)
			bulk_free(file->stored[i].copy, file->stored[i].full_size);
}

static bool inflate_zlib(struct span from, u8 *to, size_t size)
{
	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();

	if (!inflater)
		out_of_memory();

	const enum libdeflate_result result =
		libdeflate_zlib_decompress(inflater, from.bytes, from.size, to, size, NULL);

	libdeflate_free_decompressor(inflater);
	return result == LIBDEFLATE_SUCCESS;
}

static bool unpack(const struct stored_section *stored, u8 *to)
{
	switch (stored->compression) {
	case 0:
		memcpy(to, stored->span.bytes, stored->span.size);
		return true;
	case ELFCOMPRESS_ZLIB:
		return inflate_zlib(stored->span, to, stored->full_size);
	case ELFCOMPRESS_ZSTD:
		return ZSTD_decompress(to, stored->full_size, stored->span.bytes,
				       stored->span.size) == stored->full_size;
	default:
		return false;
	}
}

void debug_file_load(struct debug_file *file, enum debug_section section)
{
	struct stored_section *stored = &file->stored[section];
	struct span span = stored->span;

	if (stored->loaded || !span.size)
		return;
	stored->loaded = true;
	if (stored->compression || file->needs_relocation) {
		stored->copy = bulk_zeroed(stored->full_size);
		if (!unpack(stored, stored->copy))
			return;
		span = (struct span){ stored->copy, stored->full_size };
		if (file->needs_relocation &&
		    !relocate_debug_section(file->elf, stored->index, stored->copy, span.size))
			return;
	}
	/* libdw trusts that the last string ends. */
	if (section == DEBUG_STR || section == DEBUG_LINE_STR)
		while (span.size && span.bytes[span.size - 1])
			span.size--;
	file->sections[section] = span;
}

bool debug_file_is_damaged(const struct debug_file *file)
{
	for (enum debug_section section = 0; section < DEBUG_SECTION_COUNT; section++)
		if (file->stored[section].loaded && !file->sections[section].bytes)
			return true;
	return false;
}

struct cursor debug_file_cursor(const struct debug_file *file, enum debug_section section,
				u64 offset)
{
	const struct span span = file->sections[section];
	struct cursor cursor = cursor_over(span.bytes, span.size, file->swap);

	cursor_bytes(&cursor, offset);
	return cursor;
}
