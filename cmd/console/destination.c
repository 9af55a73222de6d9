#include "destination.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL_CANNOT_RUN 126
#define SHELL_CANNOT_FIND 127

/* Not every machine has `less`. */
#define DEFAULT_PAGER "if command -v less >/dev/null; then exec less; else exec cat; fi"

static bool terminal_has_colour(void)
{
	const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return !(refusal && *refusal) && !(terminal && string_equal(terminal, "dumb"));
}

/* NULL for standard output, also where that is a file under another name, as /dev/stdout is. */
static const char *output_path(const struct settings *settings)
{
	const char *path = settings->output;
	struct stat status;

	if (!path || string_equal(path, "-"))
		return NULL;
	return stat(path, &status) == 0 && output_is_file(NULL, &status) ? NULL : path;
}

bool writes_to_terminal(const struct settings *settings)
{
	return !output_path(settings) && isatty(STDOUT_FILENO);
}

struct error *check_not_output(const struct settings *settings, int fd, const char *name)
{
	struct stat status;

	if (name && (fd >= 0 ? fstat(fd, &status) : stat(name, &status)) == 0 &&
	    output_is_file(output_path(settings), &status))
		return error_new("the output would overwrite the input %s", name);
	return NULL;
}

bool wants_colour(const struct settings *settings)
{
	return chosen(settings->colour, writes_to_terminal(settings) && terminal_has_colour());
}

struct error *destination_open(struct destination *destination, const struct settings *settings)
{
	const bool on_terminal = writes_to_terminal(settings);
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

	destination->path = output_path(settings);
	if (destination->path)
		TRY(output_file_open(&destination->file, destination->path));
	writer_init(&destination->writer, destination->path    ? destination->file.fd
					  : destination->pager ? fileno(destination->pager)
							       : STDOUT_FILENO);
	return NULL;
}

struct error *destination_close(struct destination *destination)
{
	const int paging = destination->pager ? pclose(destination->pager) : 0;

	if (WEXITSTATUS(paging) == SHELL_CANNOT_RUN || WEXITSTATUS(paging) == SHELL_CANNOT_FIND)
		return error_new("the pager could not be run; check PERF_PAGER and PAGER");

	int failure = destination->writer.failure;
	if (destination->path && !output_file_close(&destination->file, !failure))
		failure = failure ?: errno;
	errno = failure;
	if (!failure || failure == EPIPE)
		return NULL;
	return destination->path ? error_from_errno("cannot write '%s'", destination->path)
				 : error_from_errno("cannot write the output");
}

struct error *print_text(const struct settings *settings, struct text *text)
{
	struct destination destination;

	TRY(destination_open(&destination, settings));
	writer_flush(&destination.writer, text);
	return destination_close(&destination);
}
