#include "profile/sample_filter.h"

#include <ctype.h>

/* Leaves `*value` alone, and returns false, if there are no digits or too many. */
static bool take_number(const char **text, u64 *value)
{
	const size_t digits = strspn(*text, "0123456789");

	if (!digits || digits > 10)
		return false;
	*value = strtoull(*text, NULL, 10);
	*text += digits;
	return true;
}

static bool take_character(const char **text, char wanted)
{
	return **text == wanted && ++*text;
}

struct error *ranges_parse(const char *text, range_vector *ranges)
{
	const char *at = text;

	do {
		struct range range;

		at += strspn(at, " ");
		if (!take_number(&at, &range.first))
			break;
		range.last = range.first;
		if ((take_character(&at, '-') && !take_number(&at, &range.last)) ||
		    range.last < range.first)
			break;
		vector_push(ranges, range);
		if (!*at)
			return NULL;
	} while (take_character(&at, ','));
	return error_new("'%s' is not a list of numbers such as 0,2-5", text);
}

static void take_seconds(const char **text, u64 *nanoseconds)
{
	u64 seconds = 0;

	if (!take_number(text, &seconds) && **text != '.')
		return;
	*nanoseconds = seconds * NANOSECONDS;
	if (!take_character(text, '.'))
		return;
	for (u64 unit = NANOSECONDS / 10; unit && isdigit((u8) * *text); unit /= 10)
		*nanoseconds += unit * (*(*text)++ - '0');
}

struct error *time_ranges_parse(const char *text, range_vector *ranges)
{
	for (const char *at = text + strspn(text, " "); *at; at += strspn(at, " ")) {
		struct range range = { 0, 0 };

		take_seconds(&at, &range.first);
		if (take_character(&at, ','))
			take_seconds(&at, &range.last);
		range.last = range.last ?: UINT64_MAX;
		if (*at && *at != ' ')
			return error_new("'%s' is not a span of seconds such as 10.5,12", text);
		if (range.last < range.first)
			return error_new("'%s' ends before it starts", text);
		vector_push(ranges, range);
	}
	return NULL;
}

void sample_filter_deinit(struct sample_filter *filter)
{
	vector_deinit(&filter->cpus);
	vector_deinit(&filter->times);
}
