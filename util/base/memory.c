#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SMALL_PAGE (4 * KiB)
#define HUGE_PAGE (2 * MiB)
#if defined(WITH_ASAN) || defined(WITH_TSAN)
#define SANITIZED true
#else
#define SANITIZED false
#endif
/*
 * From here on, clearing one huge page is cheaper than faulting in the small ones. The sanitizers
 * do not follow mremap(), and take an address that it reuses for a race.
 */
#define BULK_THRESHOLD (SANITIZED ? SIZE_MAX : 512 * KiB)

void out_of(const char *resource)
{
	fprintf(stderr, "%s: out of %s\n", program_invocation_short_name, resource);
	quick_exit(2);
}

void out_of_memory(void)
{
	out_of("memory");
}

static void *checked(void *memory)
{
	if (!memory)
		out_of_memory();
	return memory;
}

void *xmalloc(size_t size)
{
	return checked(malloc(MAX(size, 1)));
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xstrndup(const char *text, size_t limit)
{
	return checked(strndup(text, limit));
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	const int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return checked(length < 0 ? NULL : text);
}

void *bulk_zeroed(size_t size)
{
	if (size < BULK_THRESHOLD)
		return xcalloc(1, size);

	const size_t length = roundup(size, HUGE_PAGE);
	void *memory =
		mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (memory == MAP_FAILED)
		out_of_memory();
	madvise(memory, length, MADV_HUGEPAGE);
	return memory;
}

/* Reading an untouched page maps the shared page of zeros, and replacing that stalls all cores. */
void *bulk_table(size_t size)
{
	u8 *memory = bulk_zeroed(size);

	for (size_t at = 0; !SANITIZED && at < size; at += SMALL_PAGE)
		((volatile u8 *)memory)[at] = 0;
	return memory;
}

void *bulk_grow(void *old, size_t old_size, size_t new_size)
{
	if (new_size < BULK_THRESHOLD)
		return checked(realloc(old, MAX(new_size, 1)));

	if (old_size < BULK_THRESHOLD) {
		void *memory = bulk_zeroed(new_size);
		if (old)
			memcpy(memory, old, old_size);
		free(old);
		return memory;
	}

	void *memory = mremap(old, roundup(old_size, HUGE_PAGE), roundup(new_size, HUGE_PAGE),
			      MREMAP_MAYMOVE);
	if (memory == MAP_FAILED)
		out_of_memory();
	return memory;
}

void bulk_free(void *memory, size_t size)
{
	if (size < BULK_THRESHOLD)
		free(memory);
	else
		munmap(memory, roundup(size, HUGE_PAGE));
}
