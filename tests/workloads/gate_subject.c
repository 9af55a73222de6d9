/*
 * A program whose costs are set on its command line, for measuring the regression gate.
 * Usage: gate_subject ALL ONE. ALL scales every function, and ONE scales checksum() besides; both
 * are percentages. At 100 100 it runs for about a fifth of a second, a fifth of it in checksum().
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOT __attribute__((noinline))
#define SIZE 4096

static uint32_t table[SIZE], scratch[SIZE];

static HOT void generate(uint32_t seed)
{
	for (int i = 0; i < SIZE; i++)
		table[i] = seed = seed * 1664525 + 1013904223;
}

static HOT uint32_t checksum(void)
{
	uint32_t sum = 0;

	for (int i = 0; i < SIZE; i++)
		for (int bit = 0; bit < 6; bit++)
			sum = (sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0)) + table[i];
	return sum;
}

static HOT uint32_t chase(void)
{
	uint32_t at = 0;

	for (int i = 0; i < 2 * SIZE; i++)
		at = (table[at] >> 8 ^ i) % SIZE;
	return at;
}

static HOT uint32_t divide(void)
{
	uint32_t rest = 12345;

	for (int i = 0; i < SIZE; i++)
		rest += table[i] % (rest | 1);
	return rest;
}

static int compare(const void *a, const void *b)
{
	return (*(const uint32_t *)a > *(const uint32_t *)b) -
	       (*(const uint32_t *)a < *(const uint32_t *)b);
}

static HOT uint32_t median(void)
{
	memcpy(scratch, table, sizeof(table));
	qsort(scratch, SIZE / 4, sizeof(*scratch), compare);
	return scratch[SIZE / 8];
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	const long rounds = 15 * atol(argv[1]), extra = atol(argv[2]);
	uint32_t result = 0;
	for (long round = 0, owed = 0; round < rounds; round++) {
		generate(result);
		for (owed += extra; owed >= 100; owed -= 100)
			table[0] += checksum();
		result += chase() + divide() + median();
	}
	printf("%u\n", result);
	return 0;
}
