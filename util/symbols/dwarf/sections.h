/*
 * The DWARF sections of one ELF file. libdw would inflate all of them for each handle; here each is
 * inflated once, only if it is needed, and then shared by the handles of all threads.
 */
#pragma once

#include "symbols/elf/elf_file.h"

enum debug_section {
	DEBUG_INFO,
	DEBUG_ABBREV,
	DEBUG_STR,
	DEBUG_LINE_STR,
	DEBUG_STR_OFFSETS,
	DEBUG_ADDR,
	DEBUG_RANGES,
	DEBUG_RNGLISTS,
	DEBUG_ARANGES,
	DEBUG_LINE,
	DEBUG_CU_INDEX,
	DEBUG_FRAME, /* last, since lines and inlined calls have no use for it */
	DEBUG_SECTION_COUNT,
};

#define DEBUG_NAME_SIZE 24

extern const char debug_section_names[DEBUG_SECTION_COUNT][DEBUG_NAME_SIZE];

struct span {
	const u8 *bytes;
	size_t size;
};

/* A section as the file has it. */
struct stored_section {
	struct span span;
	u32 compression; /* ELFCOMPRESS_*, or 0 */
	u64 full_size;
	size_t index; /* among the ELF sections */
	bool loaded;
	u8 *copy; /* inflated or relocated */
};

/* All zeros is a file without DWARF. */
struct debug_file {
	const struct elf_file *elf;
	bool swap;
	bool needs_relocation;
	u64 code_start; /* what claims to lie below was discarded by the linker */
	struct stored_section stored[DEBUG_SECTION_COUNT];
	struct span sections[DEBUG_SECTION_COUNT]; /* empty until loaded, or if damaged */
};

/* Finds the sections whose names end in `suffix`, which is "" or ".dwo", but reads none. */
void debug_file_init(struct debug_file *file, const struct elf_file *elf, const char *suffix);
void debug_file_deinit(struct debug_file *file);

/* Fills in file->sections[section], once. Different sections may be loaded at the same time. */
void debug_file_load(struct debug_file *file, enum debug_section section);

/* Whether some section that was asked for could not be loaded. */
bool debug_file_is_damaged(const struct debug_file *file);

/* A cursor from `offset` to the end of a section. */
struct cursor debug_file_cursor(const struct debug_file *file, enum debug_section section,
				u64 offset);
