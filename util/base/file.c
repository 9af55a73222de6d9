#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

void close_descriptor(const int *fd)
{
	const int cause = errno;

	if (*fd >= 0)
		close(*fd);
	errno = cause;
}

int open_regular(const char *path, struct stat *status)
{
	if (stat(path, status))
		return -1;
	if (S_ISREG(status->st_mode)) {
		/* The path may have been replaced meanwhile, so do not block, and look again. */
		const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

		/* Callers would take the file to be missing, and go on without its names. */
		if (fd < 0 && (errno == EMFILE || errno == ENFILE))
			out_of("file descriptors");
		if (fd < 0 || (fstat(fd, status) == 0 && S_ISREG(status->st_mode)))
			return fd;
		close(fd);
	}
	errno = EINVAL;
	return -1;
}

const void *map_contents(int fd, size_t size)
{
	const void *mapped = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (mapped == MAP_FAILED && errno == ENOMEM)
		out_of("memory, or of mappings (see vm.max_map_count)");
	return mapped == MAP_FAILED ? NULL : mapped;
}

char *path_beside(const char *file, const char *relative)
{
	return xasprintf("%.*s%s", (int)(basename(file) - file), file, relative);
}

int open_temporary(void)
{
	const char *folder = getenv("TMPDIR");
	AUTO_FREE char *path =
		xasprintf("%s/maps-report.XXXXXX", folder && *folder ? folder : "/tmp");
	const int fd = mkostemp(path, O_CLOEXEC);

	if (fd >= 0)
		unlink(path);
	return fd;
}

/* After a call has failed. The program that started us may have left a pipe non-blocking. */
static bool can_retry(int fd, short events)
{
	if (errno == EAGAIN && poll(&(struct pollfd){ fd, events }, 1, -1) > 0)
		return true;
	return errno == EINTR;
}

/* Reads at the descriptor's own position if `offset` is NULL. */
static ssize_t read_until_full(int fd, char *buffer, size_t size, const u64 *offset)
{
	size_t done = 0;

	while (done < size) {
		const ssize_t got =
			offset ? pread(fd, buffer + done, size - done, (off_t)(*offset + done))
			       : read(fd, buffer + done, size - done);
		if (got == 0)
			break;
		if (got > 0)
			done += got;
		else if (!can_retry(fd, POLLIN))
			return -1;
	}
	return (ssize_t)done;
}

ssize_t read_fully(int fd, void *buffer, size_t size)
{
	return read_until_full(fd, buffer, size, NULL);
}

ssize_t read_fully_at(int fd, void *buffer, size_t size, u64 offset)
{
	return read_until_full(fd, buffer, size, &offset);
}

bool write_fully(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		const ssize_t written = write(fd, (const char *)bytes + done, size - done);

		if (written >= 0)
			done += written;
		else if (!can_retry(fd, POLLOUT))
			return false;
	}
	return true;
}

bool read_rest(int fd, struct text *contents)
{
	for (;;) {
		vector_reserve(contents, 64 * KiB);

		const size_t room = contents->capacity - contents->count;
		const ssize_t got = read_fully(fd, contents->items + contents->count, room);
		if (got < 0)
			return false;
		contents->count += got;
		if ((size_t)got < room)
			return true;
	}
}

bool read_regular(const char *path, struct text *contents)
{
	struct stat status;
	CLEANUP(close_descriptor) const int fd = open_regular(path, &status);

	return fd >= 0 && read_rest(fd, contents);
}
