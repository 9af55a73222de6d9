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

unsigned utf8_length(const char *bytes)
{
	static const u32 smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const u8 lead = bytes[0];

	if (lead < 0x80)
		return 1;
	if (lead < 0xc0 || lead >= 0xf8)
		return 0;

	const unsigned length = 2 + (lead >= 0xe0) + (lead >= 0xf0);
	u32 code = lead & (0x7f >> length);
	for (unsigned i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	const bool surrogate = code >= 0xd800 && code < 0xe000;
	return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

/* The length of the character at `bytes` if a terminal would only show it, else 0. */
static unsigned printable_length(const char *bytes)
{
	const u8 lead = bytes[0];

	if (likely(lead < 0x80))
		return lead >= ' ' && lead != 0x7f;
	const bool c1_control = lead == 0xc2 && (u8)bytes[1] < 0xa0;
	return c1_control ? 0 : utf8_length(bytes);
}

/* The length of the start of the name that needs no escape. */
static size_t printable_prefix(const char *name, size_t length)
{
	const u64 ones = 0x0101010101010101;
	size_t at = 0;

	/* Eight bytes at once, while all are from ' ' to '~'. */
	for (u64 word; at + sizeof(word) <= length; at += sizeof(word)) {
		memcpy(&word, name + at, sizeof(word));
		if ((word | (word + ones) | (word - ones * ' ')) & ones * 0x80)
			break;
	}
	for (unsigned step;; at += step) {
		while ((u8)(name[at] - ' ') <= '~' - ' ')
			at++;
		step = at < length ? printable_length(name + at) : 0;
		if (!step)
			return at;
	}
}

void text_add_escaped(struct text *text, const char *name)
{
	for (const char *end = name + strlen(name);;) {
		const size_t length = printable_prefix(name, end - name);

		text_append(text, name, length);
		name += length;
		if (name == end)
			return;
		text_add(text, "\\x");
		text_add_hex(text, (u8)*name++, 2);
	}
}

void text_add_fitted(struct text *text, const char *name, size_t limit)
{
	const size_t start = text->count;

	text_add_escaped(text, name);
	if (text->count - start <= limit)
		return;
	text->count = start + limit;
	while ((text->items[text->count] & 0xc0) == 0x80)
		text->count--;
}

size_t escaped_length(const char *name)
{
	const size_t length = strlen(name);
	size_t escapes = 0;

	for (size_t at = 0; (at += printable_prefix(name + at, length - at)) < length; at++)
		escapes++;
	return length + escapes * strlen("xNN");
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

char *escaped_copy(const char *name)
{
	CLEANUP(text_deinit) struct text text = { 0 };

	text_add_escaped(&text, name);
	return xstrdup(text_string(&text));
}
