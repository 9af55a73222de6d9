#include "session/input/stream.h"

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

	char *rest = (char *)buffer + known;
	const ssize_t fresh = stream->unpacker ? unpacker_read(stream->unpacker, rest, size - known)
					       : read_fully(stream->fd, rest, size - known);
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

void stream_unpack(struct stream *stream)
{
	struct text *start = &stream->peeked;

	if (!stream_peek(stream, sizeof(u32)) || !unpacker_accepts(start->items, start->count))
		return;
	/* Peeking at a file takes nothing from its descriptor. */
	stream->unpacker =
		unpacker_create(stream->fd, start->items, stream->seekable ? 0 : start->count);
	stream->seekable = false;
	stream->end = STREAM_ENDLESS;
	start->count = 0;
}

void stream_deinit(struct stream *stream)
{
	unpacker_destroy(stream->unpacker);
	free(stream->name);
	close_descriptor(&stream->fd);
	text_deinit(&stream->peeked);
	vector_deinit(&stream->gaps);
}
