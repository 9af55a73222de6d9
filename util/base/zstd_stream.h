/* zstd's streaming, where a lack of memory is not taken for damaged data. */
#pragma once

#include "base/memory.h"

#include <zstd.h>
#include <zstd_errors.h>

static inline ZSTD_DCtx *zstd_stream_create(void)
{
	ZSTD_DCtx *stream = ZSTD_createDCtx();

	if (!stream)
		out_of_memory();
	return stream;
}

/* As ZSTD_decompressStream(). */
static inline size_t zstd_stream_inflate(ZSTD_DCtx *stream, ZSTD_outBuffer *out, ZSTD_inBuffer *in)
{
	const size_t result = ZSTD_decompressStream(stream, out, in);

	if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
		out_of_memory();
	return result;
}
