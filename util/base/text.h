/* A growable string, with number formatting that is cheap enough for every cell of a table. */
#pragma once

#include "base/vector.h"

#include <stdarg.h>
#include <string.h>

/* All zeros is empty. The bytes are NUL-terminated only by text_string(). */
struct text {
	char *items;
	size_t count;
	size_t capacity;
};

static inline void text_append(struct text *text, const char *bytes, size_t length)
{
	if (length)
		memcpy(vector_extend(text, length), bytes, length);
}

static inline void text_add(struct text *text, const char *string)
{
	text_append(text, string, strlen(string));
}

static inline void text_add_char(struct text *text, char character)
{
	vector_push(text, character);
}

/* Adds nothing if `count` is negative, so padding needs no test. */
static inline void text_repeat(struct text *text, char character, ptrdiff_t count)
{
	if (count > 0)
		memset(vector_extend(text, count), character, count);
}

void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* At least `digits` digits, with leading zeros. */
void text_add_decimal(struct text *text, u64 value, unsigned digits);
void text_add_hex(struct text *text, u64 value, unsigned digits);

/* As printf("%#.*x"), which gives zero no prefix. */
static inline void text_add_prefixed_hex(struct text *text, u64 value, unsigned digits)
{
	if (value)
		text_append(text, "0x", 2);
	text_add_hex(text, value, digits);
}

/* With blanks before it, to make at least `width` characters. */
void text_add_decimal_right(struct text *text, u64 value, size_t width);
void text_add_hex_right(struct text *text, u64 value, size_t width);

static inline void text_add_signed(struct text *text, s64 value)
{
	if (value < 0)
		text_add_char(text, '-');
	text_add_decimal(text, value < 0 ? -(u64)value : (u64)value, 1);
}

/* Such as `24G`. As in perf, there is never one of a unit: a gigabyte is 1024M. */
void text_add_byte_size(struct text *text, u64 bytes);

/* Likewise, but `N/A` for 0. */
void text_add_page_size(struct text *text, u64 size);

/* As printf("%.2f") for a value that is not negative. */
void text_add_hundredths(struct text *text, double value);

/* A time in nanoseconds as seconds, with nine decimals or cut to six. */
void text_add_seconds(struct text *text, u64 time, bool to_the_nanosecond);

/* Pads what was added since `start` to `width` bytes, on its left. */
void text_align_right(struct text *text, size_t start, size_t width);

/* Ends a line, dropping the blanks at its end. */
void text_end_line(struct text *text);

const char *text_string(struct text *text);
void text_deinit(struct text *text);

static inline bool string_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

/* Whether the word is the name, perhaps cut short, in either case. */
static inline bool string_abbreviates(const char *word, const char *name)
{
	return strncasecmp(word, name, strlen(word)) == 0;
}

static inline bool string_starts_with(const char *string, const char *prefix)
{
	return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix);

/* A number from 0 up, with or without `%`, and nothing else. */
bool string_to_percent(const char *string, double *percent);
