/* An ELF file of any class and byte order, held in memory without a descriptor. */
#pragma once

#include "symbols/binary.h"

#include <gelf.h>
#include <sys/stat.h>

struct elf_section {
	GElf_Shdr header;
	const char *name;
	const u8 *bytes; /* NULL unless all of it is in the file */
};

/* Constant once opened, but for `elf`, which only the thread that loads the symbols may use. */
struct elf_file {
	struct elf_image image;
	Elf *elf;
	GElf_Ehdr header;
	VECTOR(struct elf_section) sections; /* by index */
	VECTOR(GElf_Phdr) loads;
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

/* Once its symbols are loaded: ends `elf`, and lets go of the pages that were read. */
void elf_file_rest(struct elf_file *file);

void elf_file_close(struct elf_file *file);

const struct elf_section *elf_file_section(const struct elf_file *file, const char *name);
const struct elf_section *elf_file_section_of_type(const struct elf_file *file, u32 type);

/* False for a separate debug file, whose sections of code are empty. */
bool elf_file_has_code(const struct elf_file *file);
bool elf_file_has_dwarf(const struct elf_file *file);
bool elf_file_is_swapped(const struct elf_file *file);
bool elf_file_is_program(const struct elf_file *file);

/* Whether these file offsets lie in the pages of one executable segment. */
bool elf_file_maps_as_code(const struct elf_file *file, u64 start, u64 end);

/* The GNU build id among ELF notes, and its length; NULL if there is none. */
const u8 *notes_find_build_id(const void *notes, size_t size, bool swap, size_t *length);

/* As a recording stores it. */
struct build_id build_id_cut(const u8 *bytes, size_t length);

/* Whether an id that was perhaps cut, or padded with zeros, stands for the other. */
bool build_id_matches(const struct build_id *recorded, const struct build_id *found);
