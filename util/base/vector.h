/*
 * A typed, growable array. All zeros is an empty vector. Growth moves the items, so keep indexes
 * rather than pointers. The macros evaluate `vector` more than once.
 */
#pragma once

#include "base/memory.h"

#define VECTOR(type)                                                                               \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count;                                                                      \
		size_t capacity;                                                                   \
	}

void *vector_grow_items(void *items, size_t *capacity, size_t wanted, size_t item_size)
	__attribute__((returns_nonnull));

#define vector_item_size(vector) sizeof(typeof(*(vector)->items))

/* Makes room for `extra` more items. */
#define vector_reserve(vector, extra)                                                              \
	(unlikely((vector)->capacity - (vector)->count < (size_t)(extra))                          \
		 ? (void)((vector)->items = vector_grow_items(                                     \
				  (vector)->items, &(vector)->capacity, (vector)->count + (extra), \
				  vector_item_size(vector)))                                       \
		 : (void)0)

/* Appends `extra` uninitialised items and yields the first of them. */
#define vector_extend(vector, extra)                                                               \
	({                                                                                         \
		const size_t extra_ = (extra);                                                     \
		vector_reserve(vector, extra_);                                                    \
		(vector)->count += extra_;                                                         \
		(vector)->items + ((vector)->count - extra_);                                      \
	})

/* Appends a value, which may be a compound literal or depend on the vector itself. */
#define vector_push(vector, ...)                                                                   \
	do {                                                                                       \
		typeof(*(vector)->items) const pushed_ = __VA_ARGS__;                              \
		*vector_extend(vector, 1) = pushed_;                                               \
	} while (0)

#define vector_last(vector) ((vector)->items[(vector)->count - 1])

/* `item` is a pointer to each item in turn. */
#define vector_for_each(item, vector)                                                              \
	for (typeof(&*(vector)->items) item = (vector)->items;                                     \
	     item && item < (vector)->items + (vector)->count; item++)

#define vector_sort(vector, compare)                                                               \
	((vector)->count > 1                                                                       \
		 ? qsort((vector)->items, (vector)->count, vector_item_size(vector), compare)      \
		 : (void)0)

#define vector_reverse_from(vector, first)                                                         \
	do {                                                                                       \
		for (size_t low_ = (first), high_ = (vector)->count; low_ + 1 < high_; low_++) {   \
			typeof(*(vector)->items) const lower_ = (vector)->items[low_];             \
			(vector)->items[low_] = (vector)->items[--high_];                          \
			(vector)->items[high_] = lower_;                                           \
		}                                                                                  \
	} while (0)

#define vector_deinit(vector)                                                                      \
	(bulk_free((vector)->items, (vector)->capacity * vector_item_size(vector)),                \
	 (vector)->items = NULL, (void)((vector)->count = (vector)->capacity = 0))

/* Binary search: the first index below `count` for which `before` is false, else `count`. */
#define partition_point(count, index, before)                                                      \
	({                                                                                         \
		size_t low_ = 0;                                                                   \
		for (size_t rest_ = (count); rest_;) {                                             \
			const size_t half_ = rest_ / 2;                                            \
			const size_t index = low_ + half_;                                         \
			low_ = (before) ? low_ + (rest_ - half_) : low_;                           \
			rest_ = half_;                                                             \
		}                                                                                  \
		low_;                                                                              \
	})

typedef VECTOR(u8) byte_vector;
typedef VECTOR(u32) u32_vector;
typedef VECTOR(u64) u64_vector;
typedef VECTOR(const char *) string_vector;
