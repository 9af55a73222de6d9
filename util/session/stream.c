#include "session/stream.h"

#include "base/file.h"

ssize_t stream_read(const struct stream *stream, void *buffer, size_t size, u64 offset)
{
	if (stream->seekable)
		return read_fully_at(stream->fd, buffer, size, offset);

	size_t known = 0;
	if (offset < stream->peeked.count) {
		known = MIN(size, stream->peeked.count - offset);
		memcpy(buffer, stream->peeked.items + offset, known);
	}
	const ssize_t fresh = read_fully(stream->fd, (char *)buffer + known, size - known);
	return fresh < 0 ? fresh : (ssize_t)known + fresh;
}

bool stream_peek(struct stream *stream, size_t size)
{
	struct text *peeked = &stream->peeked;

	/* In steps, so that a false size costs no more memory than the input has bytes. */
	while (peeked->count < size) {
		const size_t step = MIN(size - peeked->count, MiB);

		vector_reserve(peeked, step);
		const ssize_t got =
			stream_read(stream, peeked->items + peeked->count, step, peeked->count);
		if (got <= 0)
			return false;
		peeked->count += got;
	}
	return true;
}

void stream_deinit(struct stream *stream)
{
	free(stream->name);
	close_descriptor(&stream->fd);
	text_deinit(&stream->peeked);
}
