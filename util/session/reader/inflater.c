#include "session/reader/inflater.h"

#include "base/zstd_stream.h"
#include "session/input/unpacker.h"

#include <zstd_errors.h>

void inflater_feed(struct inflater *inflater, const struct record *record)
{
	struct cursor payload = record->body;

	if (record->header.type == RECORD_COMPRESSED2)
		payload = cursor_slice(&payload, cursor_u64(&payload));
	inflater->zstd = inflater->zstd ?: zstd_stream_create();
	inflater->payload = (ZSTD_inBuffer){ payload.at, cursor_left(&payload), 0 };
	inflater->bytes_in += record->header.size;
	inflater->failed |= payload.failed;
	inflater->has_more = !inflater->failed;
}

void inflater_fill(struct inflater *inflater, struct block *block)
{
	ZSTD_inBuffer *in = &inflater->payload;
	ZSTD_outBuffer out = { block_room(block), BLOCK_BUFFER_SIZE - block->end, 0 };
	const size_t result = zstd_stream_inflate(inflater->zstd, &out, in);

	inflater->lacks_start =
		!inflater->bytes_out && ZSTD_getErrorCode(result) == ZSTD_error_prefix_unknown;
	inflater->bytes_out += out.pos;
	inflater->failed =
		ZSTD_isError(result) || inflates_absurdly(inflater->bytes_in, inflater->bytes_out);
	block_appended(block, inflater->failed ? 0 : out.pos);
	inflater->has_more = !inflater->failed && (in->pos < in->size || out.pos == out.size);
}

const char *inflater_fault(const struct inflater *inflater)
{
	return inflater->lacks_start
		       ? "the compressed data lacks its start, as in all but the first file of `perf record -z --switch-output`"
		       : "the compressed data is corrupt; it is one stream, so the rest of it is lost";
}

void inflater_deinit(struct inflater *inflater)
{
	ZSTD_freeDCtx(inflater->zstd);
	inflater->zstd = NULL;
}
