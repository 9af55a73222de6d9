#include "symbols/dwarf/sections.h"

#include "base/text.h"
#include "symbols/dwarf/relocate.h"

#include <gelf.h>
#include <libdeflate.h>
#include <zstd.h>

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

/* More than deflate can achieve, so a header that claims it is damaged. */
#define EXPANSION_LIMIT 2048
#define GNU_MAGIC "ZLIB"
#define FIRST_DEBUG_SECTION 2 /* in a stand_in */

/* The section name table of the ELF objects that libdw is given. */
static const char section_names[DEBUG_SECTION_COUNT][24] = {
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
};

/* DEBUG_SECTION_COUNT if the section is of no use here. */
static enum debug_section section_called(const char *name, const char *suffix)
{
	if (!name || name[0] != '.')
		return DEBUG_SECTION_COUNT;
	name += name[1] == 'z' ? 2 : 1;

	for (enum debug_section section = 0; section < DEBUG_SECTION_COUNT; section++) {
		const char *stem = section_names[section] + 1;

		if (string_starts_with(name, stem) &&
		    string_equal(name + strlen(stem), section == DEBUG_CU_INDEX ? "" : suffix))
			return section;
	}
	return DEBUG_SECTION_COUNT;
}

static struct stored_section describe_section(const struct debug_file *file, Elf *elf,
					      const GElf_Shdr *header, const char *name)
{
	struct cursor image = cursor_over(file->image->bytes, file->image->size, file->swap);
	struct stored_section stored = { .full_size = header->sh_size };

	cursor_bytes(&image, header->sh_offset);
	struct cursor contents = cursor_slice(&image, header->sh_size);

	if (header->sh_flags & SHF_COMPRESSED) {
		const size_t word = gelf_getclass(elf) == ELFCLASS64 ? 8 : 4;

		stored.compression = cursor_u32(&contents);
		cursor_bytes(&contents, word - sizeof(u32));
		stored.full_size = word == 8 ? cursor_u64(&contents) : cursor_u32(&contents);
		cursor_bytes(&contents, word);
	} else if (name[1] == 'z') {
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

static const char *section_name(Elf *elf, const GElf_Shdr *header)
{
	size_t names;

	return elf_getshdrstrndx(elf, &names) ? NULL : elf_strptr(elf, names, header->sh_name);
}

static void note_section(struct debug_file *file, Elf *elf, Elf_Scn *scn, const char *suffix)
{
	GElf_Shdr header;

	if (!gelf_getshdr(scn, &header))
		return;
	if (header.sh_flags & SHF_EXECINSTR)
		file->code_start = MIN(file->code_start, header.sh_addr);

	const char *name = section_name(elf, &header);
	const enum debug_section section = section_called(name, suffix);

	/* Type units may come first, in sections of the same name. */
	if (section != DEBUG_SECTION_COUNT && header.sh_type != SHT_NOBITS) {
		file->stored[section] = describe_section(file, elf, &header, name);
		file->stored[section].index = elf_ndxscn(scn);
	}
}

void debug_file_init(struct debug_file *file, const struct elf_image *image, const char *suffix)
{
	Elf *elf = image ? elf_image_open(image) : NULL;
	GElf_Ehdr header;

	*file = (struct debug_file){};
	if (elf && gelf_getehdr(elf, &header)) {
		file->image = image;
		file->swap = (header.e_ident[EI_DATA] == ELFDATA2MSB) != (BYTE_ORDER == BIG_ENDIAN);
		file->needs_relocation = header.e_type == ET_REL && !*suffix;
		file->code_start = UINT64_MAX;
		for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));)
			note_section(file, elf, scn, suffix);
	}
	elf_end(elf);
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
		    !relocate_debug_section(file->image, stored->index, stored->copy, span.size,
					    file->swap))
			return;
	}
	/* libdw trusts that the last string ends. */
	if (section == DEBUG_STR || section == DEBUG_LINE_STR)
		while (span.size && span.bytes[span.size - 1])
			span.size--;
	file->sections[section] = span;
}

struct cursor debug_file_cursor(const struct debug_file *file, enum debug_section section,
				u64 offset)
{
	const struct span span = file->sections[section];
	struct cursor cursor = cursor_over(span.bytes, span.size, file->swap);

	cursor_bytes(&cursor, offset);
	return cursor;
}

/* A small ELF file whose sections have the right names, and are then pointed at the loaded ones. */
struct stand_in {
	Elf64_Ehdr header;
	Elf64_Shdr null_section, name_section, sections[DEBUG_SECTION_COUNT];
	char names[sizeof(section_names)];
};

static void convert(void *items, size_t size, Elf_Type type, unsigned encoding)
{
	Elf_Data data = { .d_buf = items, .d_size = size, .d_type = type, .d_version = EV_CURRENT };

	elf64_xlatetof(&data, &data, encoding);
}

static struct stand_in *stand_in_create(bool swap)
{
	const unsigned encoding = swap == (BYTE_ORDER == BIG_ENDIAN) ? ELFDATA2LSB : ELFDATA2MSB;
	struct stand_in *file = xcalloc(1, sizeof(*file));
	const size_t header_count = FIRST_DEBUG_SECTION + DEBUG_SECTION_COUNT;

	file->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, encoding, EV_CURRENT },
		.e_shoff = offsetof(struct stand_in, null_section),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = header_count,
		.e_shstrndx = 1,
	};
	file->name_section = (Elf64_Shdr){
		.sh_name = sizeof(section_names) - 1, /* empty */
		.sh_type = SHT_STRTAB,
		.sh_offset = offsetof(struct stand_in, names),
		.sh_size = sizeof(section_names),
	};
	for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++)
		file->sections[i] = (Elf64_Shdr){ .sh_name = i * sizeof(section_names[0]),
						  .sh_type = SHT_PROGBITS };
	memcpy(file->names, section_names, sizeof(section_names));
	convert(&file->header, sizeof(file->header), ELF_T_EHDR, encoding);
	convert(&file->null_section, header_count * sizeof(Elf64_Shdr), ELF_T_SHDR, encoding);
	return file;
}

struct debug_handle debug_handle_open(const struct debug_file *file)
{
	if (!file->image)
		return (struct debug_handle){};

	struct stand_in *stand_in = stand_in_create(file->swap);
	Elf *elf = elf_memory((char *)stand_in, sizeof(*stand_in));

	for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++) {
		Elf_Data *data = elf_getdata(elf_getscn(elf, FIRST_DEBUG_SECTION + i), NULL);

		if (!data)
			out_of_memory();
		data->d_buf = (void *)file->sections[i].bytes;
		data->d_size = file->sections[i].size;
		/* libdw refuses a file that has only strings, as a dwz supplement may. */
		if (i == DEBUG_LINE && !data->d_size) {
			data->d_buf = stand_in;
			data->d_size = 1;
		}
	}
	return (struct debug_handle){ stand_in, elf, dwarf_begin_elf(elf, DWARF_C_READ, NULL) };
}

void debug_handle_close(struct debug_handle *handle)
{
	dwarf_end(handle->dwarf);
	elf_end(handle->elf);
	free(handle->stand_in);
	*handle = (struct debug_handle){};
}
