#include "output_file.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* A signal handler has no context but this. */
static const char *_Atomic unfinished;

static void remove_unfinished(void)
{
	const char *path = unfinished;

	if (path)
		unlink(path);
}

static void on_fatal_signal(int number)
{
	remove_unfinished();
	raise(number);
}

static void remove_at_sudden_end(const char *path)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGTERM, SIGXFSZ };
	const struct sigaction action = { .sa_handler = on_fatal_signal, .sa_flags = SA_RESETHAND };
	struct sigaction present;

	unfinished = path;
	at_quick_exit(remove_unfinished);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (sigaction(signals[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
			sigaction(signals[i], &action, NULL);
}

static mode_t mode_of_new_files(void)
{
	const mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* Where symbolic links lead. realpath() would fail if nothing is there yet. */
static char *final_path(const char *path, unsigned hops)
{
	char target[PATH_MAX];
	const ssize_t length = hops ? readlink(path, target, sizeof(target) - 1) : -1;

	if (length < 0)
		return xstrdup(path);
	target[length] = '\0';

	AUTO_FREE char *next = *target == '/' ? xstrdup(target) : path_beside(path, target);
	return final_path(next, hops - 1);
}

struct error *output_file_open(struct output_file *file, const char *path)
{
	struct stat status;
	const bool exists = stat(path, &status) == 0;

	*file = (struct output_file){ .fd = -1, .path = final_path(path, MAXSYMLINKS) };
	if (exists && !S_ISREG(status.st_mode)) {
		file->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
	} else if (!exists || access(path, W_OK) == 0) {
		file->temporary = path_beside(file->path, ".maps-report.XXXXXX");
		file->fd = mkostemp(file->temporary, O_CLOEXEC);
	}
	if (file->fd < 0) {
		struct error *error = error_from_errno("cannot write '%s'", path);

		free(file->path);
		free(file->temporary);
		return error;
	}
	if (file->temporary) {
		remove_at_sudden_end(file->temporary);
		fchmod(file->fd, exists ? status.st_mode & ACCESSPERMS : mode_of_new_files());
	}
	return NULL;
}

bool output_file_close(struct output_file *file, bool keep)
{
	const bool done = close(file->fd) == 0 &&
			  (!keep || !file->temporary || rename(file->temporary, file->path) == 0);
	const int cause = errno;

	if (file->temporary && !(keep && done))
		unlink(file->temporary);
	unfinished = NULL;
	free(file->path);
	free(file->temporary);
	errno = cause;
	return done;
}

bool output_is_file(const char *path, const struct stat *other)
{
	struct stat status;

	return (path ? stat(path, &status) : fstat(STDOUT_FILENO, &status)) == 0 &&
	       S_ISREG(status.st_mode) && status.st_dev == other->st_dev &&
	       status.st_ino == other->st_ino;
}
