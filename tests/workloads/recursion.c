/* recursion SECONDS: evaluates random expressions, so nearly every stack is deep and different. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define DEPTH 120 /* just within the kernel's default limit on frames */

static unsigned evaluate(unsigned seed, int depth);

static unsigned next(unsigned seed)
{
	return seed * 1664525 + 1013904223;
}

static unsigned add(unsigned seed, int depth)
{
	return evaluate(next(seed), depth) + evaluate(next(~seed), depth / 8);
}

static unsigned multiply(unsigned seed, int depth)
{
	return evaluate(next(~seed), depth / 8) * evaluate(next(seed), depth);
}

static unsigned negate(unsigned seed, int depth)
{
	return -evaluate(next(seed), depth);
}

static unsigned evaluate(unsigned seed, int depth)
{
	static unsigned (*const operators[])(unsigned, int) = { add, multiply, negate };

	return depth > 0 ? operators[(seed >> 16) % 3](seed, depth - 2) ^ seed : seed;
}

int main(int argc, char **argv)
{
	const double seconds = argc > 1 ? strtod(argv[1], NULL) : 1;
	unsigned seed = 1;

	while ((double)clock() < seconds * CLOCKS_PER_SEC)
		for (int i = 0; i < 100; i++)
			seed = next(seed) + evaluate(seed, DEPTH);
	printf("%u\n", seed);
	return 0;
}
