/* The two kinds of call frame information that a binary may have. For one thread at a time. */
#pragma once

#include "symbols/binary.h"

#include <elfutils/libdw.h>

struct frame_info;

/* The binary must have its code. */
struct frame_info *frame_info_create(struct binary *binary);
void frame_info_destroy(struct frame_info *info);

/* Each is NULL if the binary lacks it. */
Dwarf_CFI *frame_info_eh_frame(const struct frame_info *info);

/* From the code or else its separate debug file; inflated at the first call. */
Dwarf_CFI *frame_info_debug_frame(struct frame_info *info);
