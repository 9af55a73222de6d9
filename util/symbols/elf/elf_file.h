/*
 * An ELF file of any class and byte order, held in memory without a descriptor. It is constant once
 * opened, so any thread may read it.
 */
#pragma once

#include "base/cursor.h"
#include "base/vector.h"
#include "session/format/build_id.h"

#include <gelf.h>
#include <sys/stat.h>

struct elf_section {
	GElf_Shdr header;
	const char *name;
	const u8 *bytes; /* NULL unless all of it is in the file */
};

struct elf_file {
	char *path;
	const u8 *bytes;
	size_t size;
	GElf_Ehdr header;
	bool swap;			     /* it has the opposite byte order */
	u8 word_size;			     /* 4 or 8 */
	VECTOR(struct elf_section) sections; /* by index */
	VECTOR(GElf_Phdr) loads;
	u64 eh_frame_hdr; /* the address of the index of .eh_frame, or 0 */
	struct build_id build_id;
	const u8 *whole_build_id; /* which may be longer than a recording can store */
	size_t whole_build_id_length;
	struct stat status; /* zeros if it did not come from the disk */
	u64 generation;	    /* of the inode; 0 if the file system does not tell */
	byte_vector copy;   /* the bytes, unless they are mapped */
};

/* Inflates the file if it is compressed as a whole. NULL with errno set; ENOEXEC if not ELF. */
struct elf_file *elf_file_open(const char *path);

/* Takes over the bytes, also when it fails. */
struct elf_file *elf_file_adopt(byte_vector *bytes, const char *path);

void elf_file_close(struct elf_file *file);

/* Lets go of the pages that have been read so far. They come back when they are next needed. */
void elf_file_drop_pages(const struct elf_file *file);

/* These find only a section whose contents are in the file, and return NULL otherwise. */
const struct elf_section *elf_file_section(const struct elf_file *file, const char *name);
const struct elf_section *elf_file_section_of_type(const struct elf_file *file, u32 type);

/* NULL if the index is out of range. */
static inline const struct elf_section *elf_file_section_at(const struct elf_file *file, u64 index)
{
	return index < file->sections.count ? &file->sections.items[index] : NULL;
}

/* Empty if the section is NULL or has no contents. */
static inline struct cursor elf_section_cursor(const struct elf_file *file,
					       const struct elf_section *section)
{
	const u8 *bytes = section ? section->bytes : NULL;

	return cursor_over(bytes, bytes ? section->header.sh_size : 0, file->swap);
}

/* From an ELF address to the end of its segment; empty if the file does not hold it. */
struct cursor elf_file_cursor_at(const struct elf_file *file, u64 address);

/* Its section headers, which come last, are not all there. */
static inline bool elf_file_is_cut(const struct elf_file *file)
{
	return file->sections.count < file->header.e_shnum;
}

/* False for a separate debug file, whose sections of code are empty. */
bool elf_file_has_code(const struct elf_file *file);
bool elf_file_has_dwarf(const struct elf_file *file);
bool elf_file_is_program(const struct elf_file *file);

/* Whether these file offsets lie in the pages of one executable segment. */
bool elf_file_maps_as_code(const struct elf_file *file, u64 start, u64 end);
