#include "base/text.h"

#include <math.h>
#include <stdio.h>

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
	for (size_t room = 128;;) {
		va_list copy;

		vector_reserve(text, room);
		room = text->capacity - text->count;
		va_copy(copy, arguments);
		const int length = vsnprintf(text->items + text->count, room, format, copy);
		va_end(copy);
		if (length < 0)
			out_of_memory();
		if ((size_t)length < room) {
			text->count += length;
			return;
		}
		room = (size_t)length + 1;
	}
}

void text_printf(struct text *text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(text, format, arguments);
	va_end(arguments);
}

static unsigned decimal_length(u64 value)
{
	unsigned length = 1;

	for (; value >= 10000; value /= 10000)
		length += 4;
	return length + (value >= 10) + (value >= 100) + (value >= 1000);
}

static unsigned hex_length(u64 value)
{
	return howmany(bit_width(value), 4);
}

void text_add_decimal(struct text *text, u64 value, unsigned digits)
{
	const unsigned needed = decimal_length(value);
	unsigned left = MAX(digits, needed);
	char *out = vector_extend(text, left);

	/* Two at a time, since each division waits for the one before. */
	for (; left >= 2; value /= 100) {
		const unsigned pair = value % 100;

		out[--left] = (char)('0' + pair % 10);
		out[--left] = (char)('0' + pair / 10);
	}
	if (left)
		out[0] = (char)('0' + value);
}

void text_add_hex(struct text *text, u64 value, unsigned digits)
{
	digits = MAX(digits, hex_length(value));
	for (char *out = vector_extend(text, digits); digits--; value >>= 4)
		out[digits] = "0123456789abcdef"[value & 15];
}

void text_add_decimal_right(struct text *text, u64 value, size_t width)
{
	text_repeat(text, ' ', (ptrdiff_t)width - decimal_length(value));
	text_add_decimal(text, value, 1);
}

void text_add_hex_right(struct text *text, u64 value, size_t width)
{
	text_repeat(text, ' ', (ptrdiff_t)width - hex_length(value));
	text_add_hex(text, value, 1);
}

void text_add_byte_size(struct text *text, u64 bytes)
{
	const char *unit = "BKMG";

	for (; bytes >= 2 * KiB && unit[1]; unit++)
		bytes /= KiB;
	text_add_decimal(text, bytes, 1);
	text_add_char(text, *unit);
}

void text_add_hundredths(struct text *text, double value)
{
	/* The 64-bit mantissa holds the product exactly, so ties round to even as in printf(). */
	const u64 hundredths = llrintl((long double)value * 100);

	text_add_decimal(text, hundredths / 100, 1);
	text_add_char(text, '.');
	text_add_decimal(text, hundredths % 100, 2);
}

void text_add_seconds(struct text *text, u64 time, bool to_the_nanosecond)
{
	text_add_decimal(text, time / NANOSECONDS, 1);
	text_add_char(text, '.');
	if (to_the_nanosecond)
		text_add_decimal(text, time % NANOSECONDS, 9);
	else
		text_add_decimal(text, time % NANOSECONDS / 1000, 6);
}

void text_align_right(struct text *text, size_t start, size_t width)
{
	const size_t length = text->count - start;

	if (length >= width)
		return;
	vector_extend(text, width - length);
	memmove(text->items + start + width - length, text->items + start, length);
	memset(text->items + start, ' ', width - length);
}

void text_end_line(struct text *text)
{
	while (text->count && vector_last(text) == ' ')
		text->count--;
	text_add_char(text, '\n');
}

const char *text_string(struct text *text)
{
	text_add_char(text, '\0');
	text->count--;
	return text->items;
}

void text_deinit(struct text *text)
{
	vector_deinit(text);
}

bool string_ends_with(const char *string, const char *suffix)
{
	const size_t length = strlen(string);
	const size_t suffix_length = strlen(suffix);

	return length >= suffix_length && string_equal(string + length - suffix_length, suffix);
}

bool string_to_percent(const char *string, double *percent)
{
	char *end;

	*percent = strtod(string, &end);
	return end != string && !end[*end == '%'] && *percent >= 0;
}

void text_add_page_size(struct text *text, u64 size)
{
	if (size)
		text_add_byte_size(text, size);
	else
		text_add(text, "N/A");
}
