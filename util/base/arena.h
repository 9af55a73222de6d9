/* Memory that never moves and is freed all at once. All zeros is an empty arena. No locking. */
#pragma once

#include "base/types.h"

struct arena {
	struct arena_block *newest;
	size_t used; /* of the newest block */
};

/* Zeroed, and aligned for any type of that size. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *bytes, size_t size)
	__attribute__((returns_nonnull));
/* Copies `length` bytes and adds a NUL. */
char *arena_string(struct arena *arena, const char *text, size_t length)
	__attribute__((returns_nonnull));
char *arena_strdup(struct arena *arena, const char *string);
void arena_deinit(struct arena *arena);

#define arena_new(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define arena_array(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))
