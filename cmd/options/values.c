/* The values that options take. */
#include "option.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

/* A cost may grow by far more than 100%, but not by infinity. */
#define PERCENT_LIMIT 1e9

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

struct error *parse_percent(void *target, const char *text)
{
	double value;

	if (!string_to_percent(text, &value) || value >= PERCENT_LIMIT)
		return error_new("'%s' is not a percentage", text);
	*(double *)target = value;
	return NULL;
}

struct error *parse_ranges(void *target, const char *text)
{
	range_vector *ranges = target;

	ranges->count = 0;
	return ranges_parse(text, ranges);
}

struct error *parse_pattern(void *target, const char *text)
{
	return pattern_set(target, text);
}

int word_index(const char *word, const char *const *words)
{
	for (int i = 0; *word && words[i]; i++)
		if (string_abbreviates(word, words[i]))
			return i;
	return -1;
}

struct error *parse_word(const char *word, const char *const *words, int *index)
{
	CLEANUP(text_deinit) struct text list = { 0 };

	*index = word_index(word, words);
	if (*index >= 0)
		return NULL;
	for (size_t i = 0; words[i]; i++)
		text_printf(&list, "%s%s", !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
	return error_new("'%s' is not %s", word, text_string(&list));
}
