#include "base/escape.h"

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

char *escaped_copy(const char *name)
{
	CLEANUP(text_deinit) struct text text = { 0 };

	text_add_escaped(&text, name);
	return xstrdup(text_string(&text));
}
