/*
 * One chain of calls with work at every level, and something hard for an unwinder in most:
 *
 *   main run realigned recurse recurse recurse sorter (qsort) compare raiser (signal)
 *   handler ticker, and then leaf or (clock_gettime, through the PLT into the vdso)
 *
 * Usage: known_chain MILLISECONDS-OF-CPU SPINS
 */
#include <alloca.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noipa))

/* It also keeps the call before it from becoming a jump. */
#define WORK()                                                                                     \
	for (int spin = 0; spin < spins; spin++)                                                   \
	__asm__ volatile("" ::: "memory")

static int spins;

/* Tests need samples here, even in a short run. */
static KEEP void leaf(void)
{
	for (int i = 0; i < 4; i++)
		WORK();
}

static KEEP void ticker(void)
{
	struct timespec now;

	for (int i = 0; i <= spins / 32; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
	leaf();
	WORK();
}

static KEEP void handler(int number)
{
	(void)number;
	ticker();
	WORK();
}

static KEEP void raiser(void)
{
	kill(getpid(), SIGUSR1);
	WORK();
}

static KEEP int compare(const void *a, const void *b)
{
	raiser();
	WORK();
	return *(const int *)a - *(const int *)b;
}

static KEEP void sorter(void)
{
	int pair[] = { 2, 1 };

	qsort(pair, 2, sizeof(*pair), compare);
	WORK();
}

static KEEP void recurse(int depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		sorter();
	WORK();
}

/* On x86-64 its frame address needs an expression. */
static KEEP void realigned(int size)
{
	char aligned[64] __attribute__((aligned(64)));

	__asm__ volatile("" : : "r"(aligned), "r"(alloca(size)));
	recurse(3);
	WORK();
}

static KEEP _Noreturn void run(long milliseconds)
{
	do {
		for (int i = 0; i < (milliseconds ? 20 : 1); i++)
			realigned(24);
		WORK();
	} while (milliseconds && clock() / (CLOCKS_PER_SEC / 1000) < milliseconds);
	_exit(0);
}

/* Its last instruction is a call, so the return address lies outside it. */
int main(int argc, char **argv)
{
	if (argc != 3)
		_exit(2);
	spins = atoi(argv[2]);
	signal(SIGUSR1, handler);
	run(atol(argv[1]));
}
