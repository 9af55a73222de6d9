/* The start of a recording, in file or pipe layout: from its bytes to a header. */
#pragma once

#include "base/error.h"
#include "session/format/header.h"
#include "session/input/damage.h"
#include "session/input/stream.h"

#define PIPE_HEADER_SIZE 16 /* the magic and the size, with which a file starts too */

enum layout {
	LAYOUT_NONE, /* not a recording */
	LAYOUT_FILE,
	LAYOUT_PIPE,
};

enum layout layout_of(struct stream *stream);

/* Of a stream that has a layout. */
bool layout_is_swapped(const struct stream *stream);
bool layout_has_old_magic(const struct stream *stream);

/* Fills in the header and sets the range of records, of a stream that is seekable. */
MUST_CHECK struct error *layout_read_file(struct stream *stream, struct header *header,
					  struct damage_log *damage);

/* Offsets in a stream. */
struct extent {
	u64 start, end;
};

/* Likewise for a pipe, whose header is the records that it starts with. Returns where they are. */
struct extent layout_read_pipe(struct stream *stream, struct header *header,
			       struct damage_log *damage);

/*
 * With --tail-synthesize or --overwrite, those records follow the samples. This looks for them in a
 * stream that is seekable.
 */
struct extent layout_read_late_header(const struct stream *stream, struct header *header,
				      struct damage_log *damage);
