/* Reads a file that was compressed as a whole with zstd, such as perf.data.zst. */
#pragma once

#include "base/types.h"

#include <sys/types.h>

struct unpacker;

bool unpacker_accepts(const void *start, size_t size);

/* `start` is what has been taken from the descriptor already. */
struct unpacker *unpacker_create(int fd, const void *start, size_t size);
void unpacker_destroy(struct unpacker *unpacker);

/* As read_fully(). Damage ends the data, after all that precedes it. */
ssize_t unpacker_read(struct unpacker *unpacker, void *buffer, size_t size);

/* Why the data ended early; NULL if it has not, or if `unpacker` is NULL. */
const char *unpacker_fault(const struct unpacker *unpacker);

/* Every sample has a time of its own, so no recording shrinks this far. A run of zeros does. */
static inline bool inflates_absurdly(u64 compressed_size, u64 inflated_size)
{
	return inflated_size > 256 * MiB && inflated_size / 10000 > compressed_size;
}
