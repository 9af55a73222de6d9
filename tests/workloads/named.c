/* A program whose time goes to hot(). Tests rename that with -D to make another build of it. */
#include <stdlib.h>
#include <time.h>

static volatile unsigned long sink;

static __attribute__((noinline)) void hot(void)
{
	for (int i = 0; i < 1000000; i++)
		sink += i;
}

__attribute__((noinline)) void exported(long milliseconds)
{
	while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000))
		hot();
}

/* named [MILLISECONDS] */
int main(int argc, char **argv)
{
	exported(argc > 1 ? atol(argv[1]) : 50);
	return 0;
}
