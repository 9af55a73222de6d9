/* Reading addresses from lists of a hundred thousand lines, for which strtoull() is too slow. */
#pragma once

#include "base/types.h"

/* Reads a number with or without `0x`, and moves past it. False if there is no digit. */
static inline bool read_hex(char **text, u64 *value)
{
	/* One more than the digit, so that all else is 0. */
	static const u8 digits[UINT8_MAX + 1] = {
		['0'] = 1, 2,  3,  4,  5,  6,	       7,  8,  9,  10, ['A'] = 11,
		12,	   13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
	};
	char *const first = *text + ((*text)[0] == '0' && (*text)[1] == 'x' ? 2 : 0);
	char *at = first;
	u64 number = 0;

	for (; digits[(u8)*at]; at++)
		number = number << 4 | (digits[(u8)*at] - 1U);
	*value = number;
	*text = at;
	return at > first;
}
