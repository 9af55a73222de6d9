#include "message.h"

#include "base/escape.h"
#include "base/text.h"

#include <stdio.h>

static void print_line(const char *prefix, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static void print_line(const char *prefix, const char *format, va_list arguments)
{
	CLEANUP(text_deinit) struct text raw = { 0 }, escaped = { 0 };

	text_vprintf(&raw, format, arguments);
	text_add_escaped(&escaped, text_string(&raw));
	fprintf(stderr, PROGRAM ": %s%s\n", prefix, text_string(&escaped));
}

void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_line("", format, arguments);
	va_end(arguments);
}

void note(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_line("note: ", format, arguments);
	va_end(arguments);
}

enum status fail(struct error *error)
{
	say("%s", error->message);
	error_destroy(error);
	return STATUS_FAILED;
}
