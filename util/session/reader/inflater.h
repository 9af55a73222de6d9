/* The data of `perf record -z`, where a stream's compressed records form one zstd frame. */
#pragma once

#include "session/reader/block.h"

#include <zstd.h>

/* All zeros is ready for a stream. */
struct inflater {
	ZSTD_DCtx *zstd;
	ZSTD_inBuffer payload;
	bool has_more;
	bool failed; /* then the rest of the stream yields nothing */
	bool lacks_start;
	u64 bytes_in, bytes_out;
};

/* Borrows the payload of a compressed record, until `has_more` is false. */
void inflater_feed(struct inflater *inflater, const struct record *record);

/* Appends to the block as much as fits. */
void inflater_fill(struct inflater *inflater, struct block *block);

/* Why it has failed. */
const char *inflater_fault(const struct inflater *inflater);

void inflater_deinit(struct inflater *inflater);
