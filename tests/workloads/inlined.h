#pragma once

static inline __attribute__((always_inline)) unsigned scramble(unsigned value)
{
	return (value * 2654435761U ^ value >> 7) / (value % 61 + 3); /* hot */
}

static inline __attribute__((always_inline)) unsigned mix(unsigned value)
{
	return scramble(value) + 0x9e3779b9; /* calls scramble */
}

unsigned other(unsigned value);
