/* Record streams and their compression. */
#include "recording.h"

#define HEADER_SIZE 8

/* Even incompressible input of this size fits in one compressed record. */
#define LARGEST_CHUNK (60 * KiB)

void put_record_header(struct bytes *out, u32 type, u16 misc, size_t body_size)
{
	put_u32(out, type);
	put_u16(out, misc);
	put_u16(out, HEADER_SIZE + body_size);
}

static void put_compressed(struct bytes *out, struct compression *compression, ZSTD_inBuffer input)
{
	char payload[UINT16_MAX];
	ZSTD_outBuffer output = { .dst = payload, .size = sizeof(payload) };
	if (ZSTD_compressStream2(compression->stream, &output, &input, ZSTD_e_flush) != 0)
		abort();

	const bool counted = compression->type == RECORD_COMPRESSED2;
	const size_t start = out->text.count;
	put_record_header(out, compression->type, 0,
			  counted ? 8 + roundup(output.pos, 8) : output.pos);
	if (counted)
		put_u64(out, output.pos);
	text_append(&out->text, payload, output.pos);
	if (counted)
		put_padding(out, start, 8);
}

struct bytes *plain_stream(struct recording *recording)
{
	if (!recording->streams.count)
		vector_push(&recording->streams, new_bytes(recording));
	struct bytes *out = &vector_last(&recording->streams);

	struct compression *compression = &recording->compression;
	struct text *pending = &compression->pending.text;
	for (size_t at = 0; at < pending->count; at += compression->chunk) {
		const size_t size = MIN(compression->chunk, pending->count - at);
		put_compressed(out, compression, (ZSTD_inBuffer){ pending->items + at, size, 0 });
	}
	pending->count = 0;
	return out;
}

static struct bytes *current_stream(struct recording *recording)
{
	return recording->compression.type ? &recording->compression.pending
					   : plain_stream(recording);
}

void add_record(struct recording *recording, struct line *line, u32 type, u16 misc,
		struct bytes *body)
{
	const size_t size = HEADER_SIZE + body->text.count;
	if (size > UINT16_MAX)
		line_fail(line, "a record cannot have %zu bytes", size);

	struct bytes *out = current_stream(recording);
	put_record_header(out, type, misc | line_number(line, "misc", 0),
			  line_number(line, "stated_size", size) - HEADER_SIZE);
	put_bytes(out, body);
	bytes_deinit(body);
}

void run_bytes(struct recording *recording, struct line *line)
{
	put_items(current_stream(recording), line, line_value(line, "body"));
}

void run_compress(struct recording *recording, struct line *line)
{
	plain_stream(recording);
	struct compression *compression = &recording->compression;
	compression->type = line_number(line, "type", RECORD_COMPRESSED2);
	compression->chunk = line_number(line, "chunk", LARGEST_CHUNK);
	compression->pending.big_endian = recording->big_endian;
	if (!compression->chunk || compression->chunk > LARGEST_CHUNK)
		line_fail(line, "a chunk has from 1 to %zu bytes", LARGEST_CHUNK);
	if (compression->stream)
		return;

	compression->stream = ZSTD_createCCtx();
	put_items(feature_bytes(recording, FEATURE_COMPRESSED), line,
		  "u32:0,u32:1,u32:1,u32:1,u32:528384");
}

void run_plain(struct recording *recording, UNUSED struct line *line)
{
	plain_stream(recording);
	recording->compression.type = 0;
}

void run_part(struct recording *recording, struct line *line)
{
	if (recording->layout != LAYOUT_DIRECTORY)
		line_fail(line, "only a directory has parts");
	plain_stream(recording);
	vector_push(&recording->streams, new_bytes(recording));
	if (recording->compression.stream)
		ZSTD_CCtx_reset(recording->compression.stream, ZSTD_reset_session_only);
}
