/* main calls code in anonymous memory, which keeps a frame pointer and calls spin. x86-64 only. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* push %rbp; mov %rsp, %rbp; call *%rdi; pop %rbp; ret */
static const char instructions[] = "\x55\x48\x89\xe5\xff\xd7\x5d\xc3";

static __attribute__((noipa)) void spin(void)
{
	for (long i = 0; i < 100000000; i++)
		__asm__ volatile("");
}

/* Prints its pid, so that the caller can remove the map file. */
int main(void)
{
	void *code = mmap(NULL, sizeof(instructions), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());

	FILE *map = fopen(path, "w");
	if (code == MAP_FAILED || !map)
		return 1;
	fprintf(map, "%p %zx generated\n", code, sizeof(instructions));
	fclose(map);
	memcpy(code, instructions, sizeof(instructions));
	((void (*)(void (*)(void)))code)(spin);
	printf("%d\n", getpid());
	return 0;
}
