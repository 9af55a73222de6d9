#include "base/error.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>

static struct error *create(int errno_value, const char *format, va_list arguments)
	PRINTF_LIKE(2, 0);

static struct error *create(int errno_value, const char *format, va_list arguments)
{
	CLEANUP(text_deinit) struct text message = { 0 };
	struct error *error = xmalloc(sizeof(*error));

	text_vprintf(&message, format, arguments);
	if (errno_value)
		text_printf(&message, ": %s", strerror(errno_value));
	error->message = xstrdup(text_string(&message));
	return error;
}

struct error *error_new(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	struct error *error = create(0, format, arguments);
	va_end(arguments);
	return error;
}

struct error *error_from_errno(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	struct error *error = create(errno, format, arguments);
	va_end(arguments);
	return error;
}

struct error *error_within(struct error *error, const char *format, ...)
{
	CLEANUP(text_deinit) struct text message = { 0 };
	va_list arguments;

	if (!error)
		return NULL;
	va_start(arguments, format);
	text_vprintf(&message, format, arguments);
	va_end(arguments);
	text_printf(&message, ": %s", error->message);
	free(error->message);
	error->message = xstrdup(text_string(&message));
	return error;
}

void error_destroy(struct error *error)
{
	if (error)
		free(error->message);
	free(error);
}
