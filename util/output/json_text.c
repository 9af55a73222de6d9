#include "output/json_text.h"

#include "base/escape.h"

void json_add_string(struct text *out, const char *string)
{
	if (!string) {
		text_add(out, "null");
		return;
	}
	text_add_char(out, '"');
	for (unsigned length; *string; string += length ?: 1) {
		const u8 byte = *string;

		length = utf8_length(string);
		if (byte == '"' || byte == '\\')
			text_printf(out, "\\%c", byte);
		else if (byte < ' ' || byte == 0x7f)
			text_printf(out, "\\u%04x", byte);
		else if (byte == 0xc2 && length && (u8)string[1] < 0xa0) /* the C1 controls */
			text_printf(out, "\\u%04x", (u8)string[1]);
		else if (!length)
			text_printf(out, "\\\\x%02x", byte);
		else
			text_append(out, string, length);
	}
	text_add_char(out, '"');
}

void json_add_comma(struct text *out)
{
	if (out->count && vector_last(out) != '[' && vector_last(out) != '{')
		text_add_char(out, ',');
}

void json_add_key(struct text *out, const char *key)
{
	json_add_comma(out);
	text_add_char(out, '"');
	text_add(out, key);
	text_add(out, "\":");
}

void json_begin_array(struct text *out, const char *key)
{
	json_add_key(out, key);
	text_add_char(out, '[');
}

void json_begin_object(struct text *out)
{
	json_add_comma(out);
	text_add_char(out, '{');
}

void json_add_item(struct text *out, const char *string)
{
	json_add_comma(out);
	json_add_string(out, string);
}

void json_finish_string(struct text *out, size_t start)
{
	const char *added = text_string(out) + start;

	if (likely(!strpbrk(added, "\"\\"))) {
		text_add_char(out, '"');
		return;
	}

	AUTO_FREE char *copy = xstrdup(added);
	out->count = start - 1;
	json_add_string(out, copy);
}

void json_add_string_member(struct text *out, const char *key, const char *string)
{
	json_add_key(out, key);
	json_add_string(out, string);
}

void json_add_number_member(struct text *out, const char *key, u64 number)
{
	json_add_key(out, key);
	text_add_decimal(out, number, 1);
}

void json_add_bool_member(struct text *out, const char *key, bool value)
{
	json_add_key(out, key);
	text_add(out, value ? "true" : "false");
}

void json_add_pool_member(struct text *out, const char *key, const struct pool *strings)
{
	json_begin_array(out, key);
	vector_for_each(string, &strings->entries)
		json_add_item(out, string->bytes);
	text_add_char(out, ']');
}
