/*
 * A bounds-checked reader of binary data in either byte order. A read past the end yields zeros and
 * sets `failed`, which stays set: read a whole structure, then check once.
 */
#pragma once

#include "base/types.h"

#include <byteswap.h>
#include <string.h>

/* For arrays inside a recording, which need not be aligned. */
typedef u64 unaligned_u64 __attribute__((aligned(1), may_alias));

struct cursor {
	const u8 *at;
	const u8 *end;
	bool swap; /* the data has the opposite byte order */
	bool failed;
};

static ALWAYS_INLINE u16 load_u16(const void *bytes, bool swap)
{
	u16 value;

	memcpy(&value, bytes, sizeof(value));
	return unlikely(swap) ? bswap_16(value) : value;
}

static ALWAYS_INLINE u32 load_u32(const void *bytes, bool swap)
{
	u32 value;

	memcpy(&value, bytes, sizeof(value));
	return unlikely(swap) ? bswap_32(value) : value;
}

static ALWAYS_INLINE u64 load_u64(const void *bytes, bool swap)
{
	u64 value;

	memcpy(&value, bytes, sizeof(value));
	return unlikely(swap) ? bswap_64(value) : value;
}

static ALWAYS_INLINE struct cursor cursor_over(const void *bytes, size_t size, bool swap)
{
	const u8 *start = bytes ?: "";

	return (struct cursor){ start, start + size, swap, false };
}

static ALWAYS_INLINE size_t cursor_left(const struct cursor *cursor)
{
	return cursor->end - cursor->at;
}

/* The next `count` items of `size` bytes each, or NULL. */
static ALWAYS_INLINE const void *cursor_array(struct cursor *cursor, u64 count, size_t size)
{
	const u8 *bytes = cursor->at;

	if (unlikely(cursor->failed || (u128)count * size > cursor_left(cursor))) {
		cursor->failed = true;
		cursor->at = cursor->end;
		return NULL;
	}
	cursor->at += count * size;
	return bytes;
}

static ALWAYS_INLINE const void *cursor_bytes(struct cursor *cursor, u64 size)
{
	return cursor_array(cursor, size, 1);
}

static ALWAYS_INLINE u8 cursor_u8(struct cursor *cursor)
{
	const u8 *bytes = cursor_bytes(cursor, sizeof(u8));

	return bytes ? *bytes : 0;
}

static ALWAYS_INLINE u16 cursor_u16(struct cursor *cursor)
{
	const void *bytes = cursor_bytes(cursor, sizeof(u16));

	return bytes ? load_u16(bytes, cursor->swap) : 0;
}

static ALWAYS_INLINE u32 cursor_u32(struct cursor *cursor)
{
	const void *bytes = cursor_bytes(cursor, sizeof(u32));

	return bytes ? load_u32(bytes, cursor->swap) : 0;
}

static ALWAYS_INLINE u64 cursor_u64(struct cursor *cursor)
{
	const void *bytes = cursor_bytes(cursor, sizeof(u64));

	return bytes ? load_u64(bytes, cursor->swap) : 0;
}

/* A cursor over the next `size` bytes. */
static ALWAYS_INLINE struct cursor cursor_slice(struct cursor *cursor, u64 size)
{
	const void *bytes = cursor_bytes(cursor, size);
	struct cursor slice = cursor_over(bytes, bytes ? size : 0, cursor->swap);

	slice.failed = !bytes;
	return slice;
}

/* A NUL-terminated string, in place; empty on failure. */
static ALWAYS_INLINE const char *cursor_string(struct cursor *cursor)
{
	return cursor_bytes(cursor, strnlen((const char *)cursor->at, cursor_left(cursor)) + 1)
		       ?: "";
}

/* Runs once for each item of a list that starts with its length in 32 bits. */
#define for_each_listed(cursor)                                                                    \
	for (u32 left_ = cursor_u32(cursor); left_ && !(cursor)->failed; left_--)
