/* Allocation. Running out of memory ends the program with a message, so no caller checks. */
#pragma once

#include "base/types.h"

#include <stdlib.h>

_Noreturn void out_of(const char *resource);
_Noreturn void out_of_memory(void);

void *xmalloc(size_t size) __attribute__((malloc, returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
char *xstrdup(const char *text) __attribute__((malloc, returns_nonnull));
char *xstrndup(const char *text, size_t limit) __attribute__((malloc, returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

static inline void free_pointer(void *variable)
{
	free(*(void **)variable);
}

/* Before the declaration of a pointer from malloc(): frees it at the end of its scope. */
#define AUTO_FREE CLEANUP(free_pointer)

/*
 * Arrays that may become large. Those live on huge pages, which spares most page faults and TLB
 * misses, and grow without being copied. The caller remembers the size.
 */
void *bulk_zeroed(size_t size) __attribute__((returns_nonnull));
/* Zeroed too, for an array that is read before it is written, such as a hash table. */
void *bulk_table(size_t size) __attribute__((returns_nonnull));
void *bulk_grow(void *old, size_t old_size, size_t new_size) __attribute__((returns_nonnull));
void bulk_free(void *memory, size_t size);

/* Tell ASan which part of a buffer holds nothing, so that it catches reads past the contents. */
#ifdef WITH_ASAN
#include <sanitizer/asan_interface.h>
#define memory_forbid(start, size) __asan_poison_memory_region(start, size)
#define memory_allow(start, size) __asan_unpoison_memory_region(start, size)
#else
#define memory_forbid(start, size) ((void)(start), (void)(size))
#define memory_allow(start, size) ((void)(start), (void)(size))
#endif
