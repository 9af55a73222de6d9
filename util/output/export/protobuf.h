/* The two wire types of protocol buffers that a pprof profile needs. */
#pragma once

#include "base/text.h"

#define VARINT_LIMIT 10 /* bytes */

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_BYTES = 2,
};

static inline size_t varint_store(char *bytes, u64 value)
{
	size_t length = 0;

	for (; value >= 0x80; value >>= 7)
		bytes[length++] = (char)(value | 0x80);
	bytes[length++] = (char)value;
	return length;
}

static inline void proto_add_varint(struct text *out, u64 value)
{
	vector_reserve(out, VARINT_LIMIT);
	out->count += varint_store(out->items + out->count, value);
}

/* Zero is every field's default, and is left out. */
static inline void proto_add_number(struct text *out, unsigned field, u64 value)
{
	if (!value)
		return;
	proto_add_varint(out, field << 3 | WIRE_VARINT);
	proto_add_varint(out, value);
}

/* Starts a message, a string or a packed array. Returns what proto_end() needs. */
static inline size_t proto_begin(struct text *out, unsigned field)
{
	proto_add_varint(out, field << 3 | WIRE_BYTES);
	text_add_char(out, 0); /* most lengths take one byte */
	return out->count;
}

static inline void proto_end(struct text *out, size_t start)
{
	const size_t length = out->count - start;
	char prefix[VARINT_LIMIT];
	const size_t extra = varint_store(prefix, length) - 1;

	if (extra) {
		vector_extend(out, extra);
		memmove(out->items + start + extra, out->items + start, length);
	}
	out->items[start - 1] = prefix[0];
	for (size_t i = 0; i < extra; i++)
		out->items[start + i] = prefix[i + 1];
}
