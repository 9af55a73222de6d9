/* Whole files compressed with xz, gzip or zstd: kernel modules and MiniDebugInfo. */
#pragma once

#include "base/vector.h"

/* Fills an empty vector. Fails, leaving it empty, if the data is damaged or in no such format. */
bool inflate_bytes(const u8 *bytes, size_t size, byte_vector *plain);
