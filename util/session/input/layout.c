#include "session/input/layout.h"

#define MAGIC 0x32454c4946524550 /* "PERFILE2" as a little-endian machine writes it */
#define OLD_MAGIC "PERFFILE"

bool layout_has_old_magic(const struct stream *stream)
{
	return memcmp(stream->peeked.items, OLD_MAGIC, sizeof(u64)) == 0;
}

/* The old magic is the same in both byte orders, but a header's size is small in only one. */
bool layout_is_swapped(const struct stream *stream)
{
	return load_u64(stream->peeked.items + sizeof(u64), false) > UINT32_MAX;
}

enum layout layout_of(struct stream *stream)
{
	if (!stream_peek(stream, PIPE_HEADER_SIZE))
		return LAYOUT_NONE;

	const char *start = stream->peeked.items;
	const bool swap = layout_is_swapped(stream);
	if (load_u64(start, swap) != MAGIC && !layout_has_old_magic(stream))
		return LAYOUT_NONE;
	return load_u64(start + sizeof(u64), swap) == PIPE_HEADER_SIZE ? LAYOUT_PIPE : LAYOUT_FILE;
}
