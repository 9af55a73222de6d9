/* The bounds of each function as .eh_frame gives them, which survive stripping. */
#pragma once

#include "symbols/elf/elf_file.h"

struct frame_range {
	u64 address, size; /* as the ELF file counts */
};

typedef VECTOR(struct frame_range) frame_ranges;

/* In the order of the section. The caller frees the vector. */
frame_ranges frame_ranges_of(const struct elf_file *code);
