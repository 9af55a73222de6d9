/*
 * Spends its time in scramble(), inlined into mix(), inlined into churn(). Tests find lines by
 * their comments. Built with inlined_other.c, it has two compilation units.
 */
#include "inlined.h"

volatile unsigned sink;

/* gcc makes a clone of this, since one argument is constant. */
static __attribute__((noinline)) unsigned churn(unsigned value, unsigned rounds)
{
	for (unsigned i = 0; i < rounds; i++)
		value = mix(value + i); /* calls mix */
	return value;
}

int main(void)
{
	for (int i = 0; i < 300; i++) {
		sink = churn(sink, 100000); /* calls churn */
		sink = other(sink);
	}
	return 0;
}
