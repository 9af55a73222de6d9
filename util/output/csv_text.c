#include "output/csv_text.h"

#include "base/escape.h"

void csv_finish_text(struct text *out, size_t start)
{
	const char *field = text_string(out) + start;
	const char first = field[strspn(field, " ")];
	const bool is_formula = first && strchr("=+-@\t\r", first);

	if (!is_formula && !strpbrk(field, ",\";\r\n"))
		return;

	AUTO_FREE char *copy = xstrdup(field);
	out->count = start;
	text_add(out, is_formula ? "\"'" : "\"");
	for (const char *at = copy; *at; at++)
		text_repeat(out, *at, *at == '"' ? 2 : 1);
	text_add_char(out, '"');
}

void csv_add_text(struct text *out, const char *text)
{
	const size_t start = out->count;

	text_add_escaped(out, text);
	csv_finish_text(out, start);
}
