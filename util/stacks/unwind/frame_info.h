/* Finding the call frame information for an ELF address of a binary. For one thread at a time. */
#pragma once

#include "symbols/binary.h"
#include "symbols/elf/frames.h"

struct frame_info;

/* The binary must have its code. */
struct frame_info *frame_info_create(struct binary *binary);
void frame_info_destroy(struct frame_info *info);

bool frame_info_in_eh_frame(struct frame_info *info, u64 address, struct frame_entry *entry);

/* That of the code or else of its separate debug file, which the first call inflates. */
bool frame_info_in_debug_frame(struct frame_info *info, u64 address, struct frame_entry *entry);

/* For a small section, which is searched from end to end. */
bool frame_info_in_section(const struct frame_section *section, u64 address,
			   struct frame_entry *entry);
