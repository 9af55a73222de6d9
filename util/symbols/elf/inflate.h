/* Whole files compressed with xz, gzip or zstd: kernel modules and MiniDebugInfo. */
#pragma once

#include "base/vector.h"

/* These fill an empty vector, and leave it empty if the data is damaged or in no such format. */
void inflate_bytes(const u8 *bytes, size_t size, byte_vector *plain);
void inflate_file(int fd, byte_vector *plain);
