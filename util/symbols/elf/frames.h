/* The entries of .eh_frame and .debug_frame: which code each describes, and where its rules are. */
#pragma once

#include "symbols/elf/elf_file.h"

struct frame_section {
	struct cursor bytes;
	u64 address; /* of the first byte */
	u8 word_size;
	bool is_eh_frame;
};

/* Empty if the file has no section of that name. */
struct frame_section eh_frame_of(const struct elf_file *code);

/* Reads a pointer in a DW_EH_PE_* encoding, with a cursor that lies within the section. */
u64 frame_read_pointer(const struct frame_section *section, struct cursor *cursor, u8 encoding);

/* An FDE, with what it takes from its CIE. Addresses are as the ELF file counts. */
struct frame_entry {
	const struct frame_section *section;
	u64 address, size;
	struct cursor common_program, own_program;
	u64 code_alignment, data_alignment;
	u64 return_register;
	u8 pointer_encoding;
	bool has_augmentation_data;
	bool signal_frame;
};

/* Fails unless a sound FDE starts at the offset. */
bool frame_entry_at(const struct frame_section *section, u64 offset, struct frame_entry *entry);

struct frame_range {
	u64 address, size;
	u64 offset; /* of the FDE */
};

typedef VECTOR(struct frame_range) frame_ranges;

/* The bounds of each function, in the order of the section. The caller frees the vector. */
frame_ranges frame_ranges_of(const struct frame_section *section);
