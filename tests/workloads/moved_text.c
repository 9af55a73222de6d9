/*
 * Replaces the mapping of hot() by an anonymous copy, as programs do to run from huge pages, and
 * spends its time there.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define PAGE 65536 /* a multiple of every usual page size */

static volatile unsigned long sink;

__attribute__((section("moved"), aligned(PAGE), noinline)) static void hot(void)
{
	for (int i = 0; i < 1000000; i++)
		sink += i;
}

__asm__(".pushsection moved, \"ax\"; .subsection 1; .fill 65536; .popsection");

int main(void)
{
	static char copy[PAGE];
	char *const page = (char *)hot;

	memcpy(copy, page, PAGE);
	if (mmap(page, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
		 0) == MAP_FAILED)
		return EXIT_FAILURE;
	memcpy(page, copy, PAGE);
	if (mprotect(page, PAGE, PROT_READ | PROT_EXEC))
		return EXIT_FAILURE;
	while (clock() < CLOCKS_PER_SEC / 20)
		hot();
	return EXIT_SUCCESS;
}
