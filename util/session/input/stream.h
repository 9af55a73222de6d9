/* A run of records in a file or a pipe. */
#pragma once

#include "base/text.h"
#include "session/input/unpacker.h"

#include <sys/types.h>

#define STREAM_ENDLESS UINT64_MAX

struct stream {
	char *name; /* for messages */
	int fd;
	bool seekable;		  /* so that any thread may read any part, and read it again */
	u64 size;		  /* of a file, when it was opened */
	struct timespec modified; /* likewise */
	u64 start, end;		  /* of the records; a pipe's end is STREAM_ENDLESS */
	bool cut_short;		  /* the file ends too early, and that has been logged */
	u64_vector gaps;	  /* where records go on after bytes that were skipped, ascending */
	struct text peeked;	  /* the start of a pipe, which cannot be read twice */
	struct unpacker *unpacker; /* NULL unless the bytes come out of one */
};

typedef VECTOR(struct stream) stream_vector;

/*
 * Fewer than `size` bytes only at the end; -1 with errno on failure. Past what was peeked at, a
 * pipe must be read in order.
 */
ssize_t stream_read(const struct stream *stream, void *buffer, size_t size, u64 offset);

/* Reads on until `peeked` holds the first `size` bytes of the stream. False if it has fewer. */
bool stream_peek(struct stream *stream, size_t size);

/* If the stream is compressed as a whole, it becomes a pipe of its contents. Call this first. */
void stream_unpack(struct stream *stream);

void stream_deinit(struct stream *stream);
