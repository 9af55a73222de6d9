#include "output/json_text.h"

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
