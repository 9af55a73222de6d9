#include "base/vector.h"

void *vector_grow_items(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
	const size_t old_size = *capacity * item_size;
	size_t new_size;

	*capacity = MAX(wanted, *capacity * 2);
	if (__builtin_mul_overflow(*capacity, item_size, &new_size))
		out_of_memory();
	return bulk_grow(items, old_size, new_size);
}
