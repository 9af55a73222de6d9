#include "output_file.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static mode_t mode_of_new_files(void)
{
	const mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

struct error *output_file_open(struct output_file *file, const char *path)
{
	struct stat status;
	const bool exists = stat(path, &status) == 0;

	*file = (struct output_file){ .fd = -1, .path = realpath(path, NULL) ?: xstrdup(path) };
	if (exists && !S_ISREG(status.st_mode)) {
		file->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
	} else if (!exists || access(path, W_OK) == 0) {
		const char *name = basename(file->path);

		file->temporary =
			xasprintf("%.*s.maps-report.XXXXXX", (int)(name - file->path), file->path);
		file->fd = mkostemp(file->temporary, O_CLOEXEC);
	}
	if (file->fd < 0) {
		struct error *error = error_from_errno("cannot write '%s'", path);

		free(file->path);
		free(file->temporary);
		return error;
	}
	if (file->temporary)
		fchmod(file->fd, exists ? status.st_mode & ACCESSPERMS : mode_of_new_files());
	return NULL;
}

bool output_file_close(struct output_file *file, bool keep)
{
	const bool done = close(file->fd) == 0 &&
			  (!keep || !file->temporary || rename(file->temporary, file->path) == 0);
	const int cause = errno;

	if (file->temporary && !(keep && done))
		unlink(file->temporary);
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
