/* The values that options take. */
#include "option.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

struct error *parse_bool(void *target, const char *text)
{
	*(bool *)target = text;
	return NULL;
}

struct error *parse_opposite(void *target, const char *text)
{
	*(bool *)target = !text;
	return NULL;
}

struct error *parse_choice(void *target, const char *text)
{
	*(enum choice *)target = text ? CHOICE_YES : CHOICE_NO;
	return NULL;
}

struct error *parse_string(void *target, const char *text)
{
	*(const char **)target = text;
	return NULL;
}

struct error *parse_number(const char *text, u64 least, u64 most, u64 *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, 10);
	if (!isdigit((u8)*text) || *end || errno || *value < least || *value > most)
		return error_new("'%s' is not a number from %" PRIu64 " to %" PRIu64, text, least,
				 most);
	return NULL;
}

struct error *parse_u32(void *target, const char *text)
{
	u64 value;

	TRY(parse_number(text, 0, UINT32_MAX, &value));
	*(u32 *)target = value;
	return NULL;
}

struct error *parse_percent(const char *text, double *value)
{
	char *end;

	*value = strtod(text, &end);
	if (end == text || (*end && !string_equal(end, "%")) || !(*value >= 0 && *value < 1e9))
		return error_new("'%s' is not a percentage", text);
	return NULL;
}

struct error *parse_ranges(void *target, const char *text)
{
	return ranges_parse(text, target);
}

struct error *parse_pattern(void *target, const char *text)
{
	return pattern_set(target, text);
}

int word_index(const char *word, const char *const *words)
{
	for (int i = 0; *word && words[i]; i++)
		if (strncasecmp(word, words[i], strlen(word)) == 0)
			return i;
	return -1;
}
