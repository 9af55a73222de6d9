/* mappings overlapping|top-down|forks COUNT: makes many executable mappings. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 4096UL
#define AREA_PAGES 400000

/* Anywhere, if `at` is NULL. */
static char *reserve(char *at, size_t pages)
{
	const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0);

	return mmap(at, pages * PAGE, PROT_NONE, flags, -1, 0);
}

static void map_code(int fd, char *at, size_t pages)
{
	if (mmap(at, pages * PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, fd, 0) ==
	    MAP_FAILED) {
		perror("mmap");
		exit(1);
	}
}

/* A recording has no record of unmapping, so all of them stay in the reader's maps. */
static void overlapping(int fd, size_t count)
{
	char *area = reserve(NULL, AREA_PAGES + 8);

	while (count--) {
		char *start = area + random() % AREA_PAGES * PAGE;

		map_code(fd, start, 1 + random() % 8);
		reserve(start, 8);
	}
}

static void top_down(int fd, size_t count)
{
	char *area = reserve(NULL, 2 * count);

	while (count--) {
		map_code(fd, area + 2 * count * PAGE, 1);
		munmap(area + 2 * count * PAGE, 2 * PAGE);
	}
}

static void forks(int fd, size_t count)
{
	top_down(fd, count);
	while (count--) {
		if (fork() == 0)
			_exit(0);
		wait(NULL);
	}
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	const int fd = open(argv[0], O_RDONLY);
	const size_t count = strtoul(argv[2], NULL, 10);
	if (strcmp(argv[1], "overlapping") == 0)
		overlapping(fd, count);
	else if (strcmp(argv[1], "top-down") == 0)
		top_down(fd, count);
	else
		forks(fd, count);
	return 0;
}
