#include "inlined.h"

/* Larger than all that comes before the code, so that, once discarded, it seems to cover some. */
unsigned never_called(volatile unsigned *values);
unsigned never_called(volatile unsigned *values)
{
#pragma GCC unroll 400
	for (int i = 0; i < 400; i++)
		values[i] = mix(values[i]);
	return values[0];
}

static inline __attribute__((always_inline)) unsigned branchy(unsigned value)
{
	for (unsigned i = 0; i < value % 5; i++)
		value = i & 1 ? mix(value) : scramble(value + i) * 3;
	return value;
}

unsigned other(unsigned value)
{
	for (unsigned i = 0; i < value % 7; i++)
		value = value & 2 ? branchy(value) : branchy(value / 3) + branchy(i);
	return value;
}
