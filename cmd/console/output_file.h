/* The file that -o names. It is replaced in one step, and only by a whole one. */
#pragma once

#include "base/error.h"

#include <sys/stat.h>

struct output_file {
	int fd;
	char *path;	 /* with links followed */
	char *temporary; /* NULL for a device or a FIFO, which is written as it is */
};

MUST_CHECK struct error *output_file_open(struct output_file *file, const char *path);

/* With `keep`, puts the file in place; without, leaves the old one. False sets errno. */
bool output_file_close(struct output_file *file, bool keep);

/* Whether `other` describes the regular file at `path`, or for NULL on standard output. */
bool output_is_file(const char *path, const struct stat *other);
