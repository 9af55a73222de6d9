#include "destination.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* A machine may lack less. */
#define DEFAULT_PAGER "if command -v less >/dev/null; then exec less; else exec cat; fi"

static bool terminal_has_colour(void)
{
	const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return !(refusal && *refusal) && !(terminal && string_equal(terminal, "dumb"));
}

bool wants_colour(const struct settings *settings)
{
	return chosen(settings->colour, isatty(STDOUT_FILENO) && terminal_has_colour());
}

struct error *destination_open(struct destination *destination, const struct settings *settings)
{
	const bool on_terminal = isatty(STDOUT_FILENO);
	const char *pager = getenv("PERF_PAGER") ?: getenv("PAGER") ?: DEFAULT_PAGER;

	destination->pager = NULL;
	destination->colour = wants_colour(settings);
	if (on_terminal && *pager && !string_equal(pager, "cat")) {
		setenv("LESS", "FRSX", false);
		destination->pager =
			popen(pager, "w"); /* NOLINT(cert-env33-c): the user's command line */
		if (!destination->pager)
			return error_from_errno("cannot start the pager");
		signal(SIGINT, SIG_IGN); /* Ctrl-C is the pager's now */
	}
	signal(SIGPIPE, SIG_IGN);
	writer_init(&destination->writer,
		    destination->pager ? fileno(destination->pager) : STDOUT_FILENO);
	return NULL;
}

struct error *destination_close(struct destination *destination)
{
	if (destination->pager)
		pclose(destination->pager);
	errno = destination->writer.failure;
	return errno && errno != EPIPE ? error_from_errno("cannot write the output") : NULL;
}

struct error *print_text(const struct settings *settings, struct text *text)
{
	struct destination destination;

	TRY(destination_open(&destination, settings));
	writer_flush(&destination.writer, text);
	return destination_close(&destination);
}
