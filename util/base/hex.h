/* Reading addresses from long lists, for which strtoull() is too slow and needs a NUL. */
#pragma once

#include "base/types.h"

/* Reads a number with or without `0x`, and moves past it. False if there is no digit. */
static inline bool read_hex(const char **text, const char *end, u64 *value)
{
	/* One more than the digit, so that all else is 0. */
	static const u8 digits[UINT8_MAX + 1] = {
		['0'] = 1, 2,  3,  4,  5,  6,	       7,  8,  9,  10, ['A'] = 11,
		12,	   13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
	};
	const bool prefixed = end - *text > 2 && (*text)[0] == '0' && (*text)[1] == 'x';
	const char *const first = *text + (prefixed ? 2 : 0);
	const char *at = first;
	u64 number = 0;

	for (; at < end && digits[(u8)*at]; at++)
		number = number << 4 | (digits[(u8)*at] - 1U);
	*value = number;
	*text = at;
	return at > first;
}
