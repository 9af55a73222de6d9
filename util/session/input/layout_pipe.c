/* A recording in pipe layout, whose header is the records that it starts with. */
#include "session/input/layout.h"

#include "session/format/boundary.h"

#include <unistd.h>

#define SEARCH_STEP (256 * KiB)

static struct record peeked_record(const struct stream *stream, const struct header *header,
				   size_t offset, size_t size)
{
	return record_within(&header->events, (const u8 *)stream->peeked.items + offset, size,
			     header->swap);
}

/* A variant of perf 3.2 sent features first, under types that now mean other things. */
static bool is_early_feature(const struct stream *stream, const struct header *header, u32 type)
{
	return !header->events.all.count && type >= RECORD_ID_INDEX &&
	       load_u32(stream->peeked.items + PIPE_HEADER_SIZE, header->swap) == RECORD_ID_INDEX;
}

/*
 * Adds the record at `offset` to the header and returns its end; 0 if it is of another kind. The
 * stream begins at `base` in the input.
 */
static size_t take_header_record(struct stream *stream, u64 base, size_t offset,
				 struct header *header, struct damage_log *damage)
{
	if (!stream_peek(stream, offset + RECORD_HEADER_SIZE))
		return 0;

	const struct record_header frame =
		record_header_at((const u8 *)stream->peeked.items + offset, header->swap);
	size_t end = offset + frame.size;
	if (frame.size < RECORD_HEADER_SIZE || !stream_peek(stream, end))
		return 0;
	if (is_early_feature(stream, header, frame.type))
		return stream->start = end;
	if (!header_takes_record(frame.type))
		return 0;

	/* The walker will come upon a wrong size too, and report it. */
	const u8 *start = (const u8 *)stream->peeked.items + offset;
	const size_t size =
		boundary_true_size(header, start, frame.size, start + frame.size, false);
	end = offset + size;

	struct record record = peeked_record(stream, header, offset, size);
	const size_t payload_size = record_payload_size(&record);
	if (!stream_peek(stream, end + payload_size))
		return 0;

	record = peeked_record(stream, header, offset, size); /* peeking may have moved it */
	if (damage->count)
		header_recover_from_record(header, &record);
	if (!header_add_record(header, &record,
			       cursor_over(stream->peeked.items + end, payload_size, header->swap)))
		damage_add(damage, (struct input_position){ .offset = base + offset },
			   "a record of type %s is malformed", record_type_name(frame.type));
	return end + payload_size;
}

static struct extent take_header(struct stream *stream, u64 base, struct header *header,
				 struct damage_log *damage)
{
	size_t end = PIPE_HEADER_SIZE;

	for (size_t next; (next = take_header_record(stream, base, end, header, damage));)
		end = next;
	return (struct extent){ base + PIPE_HEADER_SIZE, base + end };
}

struct extent layout_read_pipe(struct stream *stream, struct header *header,
			       struct damage_log *damage)
{
	header->swap = layout_is_swapped(stream);
	header->is_pipe = true;
	stream->start = PIPE_HEADER_SIZE;
	return take_header(stream, 0, header, damage);
}

/* The offset of the first ATTR record; 0 if the records end without one. */
static u64 find_first_attr(const struct stream *stream, const struct header *header)
{
	AUTO_FREE u8 *bytes = xmalloc(SEARCH_STEP + RECORD_SIZE_LIMIT);

	for (u64 offset = stream->start;;) {
		const ssize_t got =
			stream_read(stream, bytes, SEARCH_STEP + RECORD_SIZE_LIMIT, offset);
		u64 at = 0;

		while (at < SEARCH_STEP) {
			if (got < (ssize_t)(at + RECORD_HEADER_SIZE))
				return 0;

			const struct record_header frame =
				record_header_at(bytes + at, header->swap);
			if (!boundary_is_plausible(frame) || got < (ssize_t)(at + frame.size))
				return 0;
			if (frame.type == RECORD_ATTR)
				return offset + at;

			const struct record record =
				record_at(&header->events, bytes + at, header->swap);
			at += frame.size + MIN(record_payload_size(&record), stream->size);
		}
		offset += at;
	}
}

struct extent layout_read_late_header(const struct stream *stream, struct header *header,
				      struct damage_log *damage)
{
	const u64 start = find_first_attr(stream, header);
	const u64 base = start - PIPE_HEADER_SIZE;
	struct stream rest = { .fd = stream->fd };

	if (!start || lseek(rest.fd, (off_t)base, SEEK_SET) < 0)
		return (struct extent){ 0 };

	const struct extent found = take_header(&rest, base, header, damage);
	text_deinit(&rest.peeked);
	return found;
}
