#include "script.h"

#include <ctype.h>
#include <stdio.h>

void line_fail(const struct line *line, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	fprintf(stderr, "mkrecording: line %u: ", line->number);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
	va_end(arguments);
	_Exit(2);
}

/* Cuts off the next word and removes its double quotes. */
static char *next_word(const struct line *line, char **rest)
{
	char *from = *rest + strspn(*rest, " \t");
	if (!*from || *from == '#')
		return NULL;

	char *const word = from;
	char *to = from;
	bool quoted = false;
	for (; *from && (quoted || !isblank(*from)); from++) {
		if (*from == '"')
			quoted = !quoted;
		else
			*to++ = *from;
	}
	if (quoted)
		line_fail(line, "a quote is not closed");
	*rest = *from ? from + 1 : from;
	*to = '\0';
	return word;
}

void line_parse(struct line *line, char *text)
{
	line->command = next_word(line, &text);
	for (char *word; line->command && (word = next_word(line, &text));) {
		const char *key = strsep(&word, "=");
		vector_push(&line->arguments, { .key = key, .value = word ? word : "" });
	}
}

void line_check_used(const struct line *line)
{
	vector_for_each(argument, &line->arguments)
		if (!argument->used)
			line_fail(line, "'%s' has no use for '%s' here", line->command,
				  argument->key);
}

const char *line_value(struct line *line, const char *key)
{
	const char *value = NULL;
	vector_for_each(argument, &line->scope->defaults)
		if (string_equal(argument->key, key))
			value = argument->value;
	vector_for_each(argument, &line->arguments) {
		if (string_equal(argument->key, key)) {
			argument->used = true;
			value = argument->value;
		}
	}
	return value;
}

u64 line_number(struct line *line, const char *key, u64 fallback)
{
	const char *value = line_value(line, key);
	return value ? line_evaluate(line, value) : fallback;
}

static u64 named_or_number(struct line *line, const char *word, const struct named_value *names)
{
	for (; names->name; names++)
		if (string_equal(names->name, word))
			return names->value;
	return line_evaluate(line, word);
}

u64 line_choice(struct line *line, const char *key, const struct named_value *names, u64 fallback)
{
	const char *value = line_value(line, key);
	return value ? named_or_number(line, value, names) : fallback;
}

u64 line_bits(struct line *line, const char *key, const struct named_value *names, u64 fallback)
{
	const char *value = line_value(line, key);
	if (!value)
		return fallback;

	u64 bits = *value == '+' || *value == '-' ? fallback : 0;
	CLEANUP(list_deinit) struct list words = list_split(value, ",");
	vector_for_each(word, &words.parts) {
		const u64 mask = named_or_number(line, *word + strspn(*word, "+-"), names);
		bits = **word == '-' ? bits & ~mask : bits | mask;
	}
	return bits;
}

void line_expand(struct line *line, const char *string, struct text *out)
{
	while (*string) {
		if (*string == '{') {
			const size_t length = strcspn(++string, "}");
			if (!string[length])
				line_fail(line, "a brace is not closed");
			AUTO_FREE char *expression = xstrndup(string, length);
			text_add_decimal(out, line_evaluate(line, expression), 1);
			string += length + 1;
		} else if (string_starts_with(string, "\\x") && isxdigit(string[2]) &&
			   isxdigit(string[3])) {
			const char digits[] = { string[2], string[3], '\0' };
			text_add_char(out, (char)strtoul(digits, NULL, 16));
			string += 4;
		} else {
			text_add_char(out, *string++);
		}
	}
}

struct list list_split(const char *string, const char *separators)
{
	struct list list = { .copy = string && *string ? xstrdup(string) : NULL };
	for (char *rest = list.copy; rest;)
		vector_push(&list.parts, strsep(&rest, separators));
	return list;
}

void list_deinit(struct list *list)
{
	free(list->copy);
	vector_deinit(&list->parts);
}

u64 list_number(struct line *line, const struct list *list, size_t index)
{
	return index < list->parts.count ? line_evaluate(line, list->parts.items[index]) : 0;
}
