#include "symbols/elf/inflate.h"

#include "base/zstd_stream.h"

#include <string.h>

#define ZLIB_CONST
#include <lzma.h>
#include <zlib.h>

/* Well above the largest module with its debug information; a crafted file gets no further. */
#define PLAIN_LIMIT (1024 * MiB)
#define STEP (64 * KiB)
#define LONGEST_MAGIC 6

/* Where the next STEP bytes go, or NULL at the limit. */
static u8 *next_step(byte_vector *plain)
{
	return plain->count < PLAIN_LIMIT ? vector_extend(plain, STEP) : NULL;
}

static bool inflate_xz(const u8 *bytes, size_t size, byte_vector *plain)
{
	lzma_stream stream = { .next_in = bytes, .avail_in = size };
	lzma_ret result = lzma_stream_decoder(&stream, PLAIN_LIMIT, 0);

	while (result == LZMA_OK && (stream.next_out = next_step(plain))) {
		stream.avail_out = STEP;
		result = lzma_code(&stream, LZMA_FINISH);
		plain->count -= stream.avail_out;
	}
	lzma_end(&stream);
	return result == LZMA_STREAM_END;
}

static bool inflate_gzip(const u8 *bytes, size_t size, byte_vector *plain)
{
	enum {
		GZIP_WRAPPER = 16
	};
	z_stream stream = { .next_in = bytes, .avail_in = MIN(size, UINT_MAX) };
	int result = inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER);

	while (result == Z_OK && (stream.next_out = next_step(plain))) {
		stream.avail_out = STEP;
		result = inflate(&stream, Z_NO_FLUSH);
		plain->count -= stream.avail_out;
	}
	inflateEnd(&stream);
	return result == Z_STREAM_END;
}

static bool inflate_zstd(const u8 *bytes, size_t size, byte_vector *plain)
{
	ZSTD_DCtx *stream = zstd_stream_create();
	ZSTD_inBuffer in = { bytes, size, 0 };
	ZSTD_outBuffer out = { .size = STEP };
	size_t wanted = 1;

	while (wanted && !ZSTD_isError(wanted) && (out.dst = next_step(plain))) {
		out.pos = 0;
		wanted = zstd_stream_inflate(stream, &out, &in);
		plain->count -= STEP - out.pos;
		if (!out.pos && in.pos == in.size)
			break;
	}
	ZSTD_freeDCtx(stream);
	return wanted == 0;
}

static const struct format {
	const char *magic;
	bool (*inflate)(const u8 *bytes, size_t size, byte_vector *plain);
} formats[] = {
	{ "\3757zXZ", inflate_xz },
	{ "\x1f\x8b", inflate_gzip },
	{ "\x28\xb5\x2f\xfd", inflate_zstd },
};

static const struct format *format_of(const u8 *bytes, size_t size)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats) && size >= LONGEST_MAGIC; i++) {
		if (!memcmp(bytes, formats[i].magic, strlen(formats[i].magic)))
			return &formats[i];
	}
	return NULL;
}

bool inflate_bytes(const u8 *bytes, size_t size, byte_vector *plain)
{
	const struct format *format = format_of(bytes, size);

	if (format && format->inflate(bytes, size, plain) && plain->count)
		return true;
	vector_deinit(plain);
	return false;
}
