#include "base/pool.h"

#include "base/text.h"

#include <string.h>

static u32 find(const struct pool *pool, u64 hash, const void *bytes, size_t length)
{
	const struct pool_entry *entries = pool->entries.items;

	return hash_index_find(&pool->index, hash, id,
			       entries[id].length == length &&
				       memcmp(entries[id].bytes, bytes, length) == 0);
}

u32 pool_find(const struct pool *pool, const void *bytes, size_t length)
{
	return find(pool, hash_bytes(bytes, length), bytes, length);
}

u32 pool_add(struct pool *pool, const void *bytes, size_t length)
{
	const u64 hash = hash_bytes(bytes, length);
	u32 id = find(pool, hash, bytes, length);

	if (id == NO_ID) {
		id = pool->entries.count;
		vector_push(
			&pool->entries,
			(struct pool_entry){ arena_string(&pool->arena, bytes, length), length });
		hash_index_add(&pool->index, hash, id);
	}
	return id;
}

const char *pool_intern(struct pool *pool, const char *text)
{
	return pool_string(pool, pool_add(pool, text, strlen(text)));
}

void pool_deinit(struct pool *pool)
{
	vector_deinit(&pool->entries);
	hash_index_deinit(&pool->index);
	arena_deinit(&pool->arena);
}

void pool_printf(struct pool *pool, const char *format, ...)
{
	CLEANUP(text_deinit) struct text text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(&text, format, arguments);
	va_end(arguments);
	pool_intern(pool, text_string(&text));
}
