/* The encodings that DWARF adds to a cursor. */
#pragma once

#include "base/cursor.h"

/* Sets `bits` to the number of bits that were read. */
static inline u64 cursor_leb128(struct cursor *cursor, unsigned *bits)
{
	u64 value = 0;
	u8 byte;

	*bits = 0;
	do {
		byte = cursor_u8(cursor);
		if (*bits < 64) {
			value |= (u64)(byte & 0x7f) << *bits;
			*bits += 7;
		}
	} while (byte & 0x80);
	return value;
}

static inline u64 cursor_uleb(struct cursor *cursor)
{
	unsigned bits;

	return cursor_leb128(cursor, &bits);
}

/* In two's complement, so that adding it wraps as intended. */
static inline u64 cursor_sleb(struct cursor *cursor)
{
	unsigned bits;
	const u64 value = cursor_leb128(cursor, &bits);

	return bits < 64 && (value & BIT(bits - 1)) ? value | -BIT(bits) : value;
}

/* An address or an offset of 4 or 8 bytes. */
static inline u64 cursor_word(struct cursor *cursor, size_t size)
{
	return size == 8 ? cursor_u64(cursor) : cursor_u32(cursor);
}

/* The contents of the unit that comes next, and the size of the offsets in it. */
static inline struct cursor cursor_unit(struct cursor *cursor, u8 *offset_size)
{
	const u32 length = cursor_u32(cursor);

	*offset_size = length == UINT32_MAX ? 8 : 4;
	return cursor_slice(cursor, length == UINT32_MAX ? cursor_u64(cursor) : length);
}
