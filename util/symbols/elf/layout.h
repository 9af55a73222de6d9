/* How the addresses within a DSO relate to those that its ELF files use. */
#pragma once

#include "symbols/elf/elf_file.h"

struct layout_span {
	u64 address; /* within the DSO */
	u64 elf_address;
	u64 size;	 /* in memory */
	u64 stored_size; /* the part of that which the file holds */
	u32 section;	 /* for a module, whose sections all start at ELF address 0; else 0 */
};

/* All zeros maps nothing. */
struct layout {
	VECTOR(struct layout_span) spans;
};

/* A program or library, whose addresses are file offsets. A separate debug file will do. */
void layout_of_program(struct layout *layout, const struct elf_file *file);

/* A kernel that ran `shift` bytes above where it was linked. */
void layout_of_kernel(struct layout *layout, const struct elf_file *file, u64 shift);

/* A module, whose addresses are offsets from the start of its code. */
void layout_of_module(struct layout *layout, const struct elf_file *file);

void layout_deinit(struct layout *layout);

bool layout_to_elf(const struct layout *layout, u64 address, u64 *elf_address);

/* `section` matters only in a module. */
static inline bool layout_from_elf(const struct layout *layout, u32 section, u64 elf_address,
				   u64 *address)
{
	vector_for_each(span, &layout->spans) {
		if (elf_address - span->elf_address < span->size &&
		    (!span->section || span->section == section)) {
			*address = elf_address - span->elf_address + span->address;
			return true;
		}
	}
	return false;
}
