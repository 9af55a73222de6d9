#include "base/text_lines.h"

#include <ctype.h>

struct lines lines_of(struct text *contents)
{
	const bool marked = string_starts_with(text_string(contents), BYTE_ORDER_MARK);

	return (struct lines){
		.at = contents->items + (marked ? strlen(BYTE_ORDER_MARK) : 0),
		.end = contents->items + contents->count,
		.terminator = memchr(contents->items, '\n', contents->count) ? '\n' : '\r',
	};
}

char *lines_next(struct lines *lines)
{
	char *start = lines->at;

	if (start >= lines->end)
		return NULL;

	char *end = memchr(start, lines->terminator, lines->end - start) ?: lines->end;
	lines->at = end + 1;
	while (start < end && isspace((u8)end[-1]))
		end--;
	while (start < end && isspace((u8)*start))
		start++;
	*end = '\0';
	return start;
}
