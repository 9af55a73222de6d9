/*
 * Interned strings: each distinct run of bytes is stored once, NUL-terminated, and known by a dense
 * id or by its address. All zeros is an empty pool. No locking.
 */
#pragma once

#include "base/arena.h"
#include "base/hash.h"
#include "base/vector.h"

struct pool_entry {
	const char *bytes;
	size_t length;
};

struct pool {
	VECTOR(struct pool_entry) entries;
	struct hash_index index;
	struct arena arena;
};

u32 pool_find(const struct pool *pool, const void *bytes, size_t length);
u32 pool_add(struct pool *pool, const void *bytes, size_t length);
/* The pool's own copy of a C string. */
const char *pool_intern(struct pool *pool, const char *text);
void pool_printf(struct pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);
void pool_deinit(struct pool *pool);

static inline const char *pool_string(const struct pool *pool, u32 id)
{
	return pool->entries.items[id].bytes;
}
