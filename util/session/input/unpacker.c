#include "session/input/unpacker.h"

#include "base/cursor.h"
#include "base/file.h"
#include "base/zstd_stream.h"

/* As much as `zstd --long=31` asks for. */
#define WINDOW_LOG_LIMIT 31

struct unpacker {
	int fd;
	ZSTD_DCtx *zstd;
	ZSTD_inBuffer in;
	bool between_frames;
	u64 bytes_in, bytes_out;
	const char *fault;
	u8 buffer[128 * KiB];
};

bool unpacker_accepts(const void *start, size_t size)
{
	struct cursor cursor = cursor_over(start, size, BYTE_ORDER != LITTLE_ENDIAN);
	const u32 magic = cursor_u32(&cursor);

	/* pzstd starts with a frame to be skipped. */
	return magic == ZSTD_MAGICNUMBER ||
	       (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

struct unpacker *unpacker_create(int fd, const void *start, size_t size)
{
	struct unpacker *unpacker = xcalloc(1, sizeof(*unpacker));

	unpacker->fd = fd;
	unpacker->zstd = zstd_stream_create();
	ZSTD_DCtx_setParameter(unpacker->zstd, ZSTD_d_windowLogMax, WINDOW_LOG_LIMIT);
	unpacker->in = (ZSTD_inBuffer){ memcpy(unpacker->buffer, start, size), size, 0 };
	return unpacker;
}

void unpacker_destroy(struct unpacker *unpacker)
{
	if (unpacker)
		ZSTD_freeDCtx(unpacker->zstd);
	free(unpacker);
}

/* False if nothing could be done without more input. */
static bool advance(struct unpacker *unpacker, ZSTD_outBuffer *out)
{
	const size_t taken = unpacker->in.pos, made = out->pos;
	const size_t result = zstd_stream_inflate(unpacker->zstd, out, &unpacker->in);

	unpacker->bytes_in += unpacker->in.pos - taken;
	unpacker->bytes_out += out->pos - made;
	if (ZSTD_getErrorCode(result) == ZSTD_error_checksum_wrong)
		unpacker->fault = "its zstd checksum is wrong, so any part of it may be";
	else if (ZSTD_isError(result))
		unpacker->fault = "its zstd compression is corrupt, so the rest of it is lost";
	else if (inflates_absurdly(unpacker->bytes_in, unpacker->bytes_out))
		unpacker->fault = "it inflates further than any recording, so the rest is left out";
	else if (unpacker->in.pos == taken && out->pos == made)
		return false;
	unpacker->between_frames = result == 0;
	return true;
}

ssize_t unpacker_read(struct unpacker *unpacker, void *buffer, size_t size)
{
	ZSTD_outBuffer out = { buffer, size, 0 };

	while (out.pos < size && !unpacker->fault) {
		if (advance(unpacker, &out))
			continue;

		const ssize_t got =
			read_fully(unpacker->fd, unpacker->buffer, sizeof(unpacker->buffer));
		if (got < 0)
			return got;
		if (!got && unpacker->between_frames)
			break;
		if (!got)
			unpacker->fault = "its zstd compression is cut short";
		unpacker->in = (ZSTD_inBuffer){ unpacker->buffer, got, 0 };
	}
	return (ssize_t)out.pos;
}

const char *unpacker_fault(const struct unpacker *unpacker)
{
	return unpacker ? unpacker->fault : NULL;
}
