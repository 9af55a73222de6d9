/* Reading and writing files through descriptors. Failures leave their cause in errno. */
#pragma once

#include "base/text.h"

#include <sys/stat.h>

/* For CLEANUP(close_descriptor); ignores -1. */
void close_descriptor(const int *fd);

/*
 * Opens a path that came from a recording. A FIFO, device or directory is refused with EINVAL
 * without being opened. Returns the descriptor and fills `status`, or returns -1.
 */
int open_regular(const char *path, struct stat *status);

/* Read-only. NULL if the file is empty or cannot be mapped. */
const void *map_contents(int fd, size_t size);

/* A relative path, taken from the folder that `file` is in. The caller frees it. */
char *path_beside(const char *file, const char *relative);

/* An unlinked file in $TMPDIR or /tmp, or -1. */
int open_temporary(void);

/* These return fewer than `size` bytes only at the end of the file, and -1 on failure. */
ssize_t read_fully(int fd, void *buffer, size_t size);
ssize_t read_fully_at(int fd, void *buffer, size_t size, u64 offset);

bool write_fully(int fd, const void *bytes, size_t size);

/* Appends all that is left to read. */
bool read_rest(int fd, struct text *contents);

/* Appends all of a file that open_regular() accepts. */
bool read_regular(const char *path, struct text *contents);
