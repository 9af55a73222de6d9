/* Where a report goes. After a failure it takes nothing more, so callers need not check. */
#pragma once

#include "base/text.h"
#include "base/workers.h"

#define EARLY_PIECES (2 * WORKER_LIMIT)

struct writer {
	int fd;
	_Atomic int failure; /* the errno of the first write that failed */

	pthread_mutex_t lock; /* guards all below */
	pthread_cond_t turn_changed;
	u64 turn; /* of the next piece to be written */
	struct {
		struct text text;
		bool is_made;
	} early[EARLY_PIECES]; /* pieces that were made before their turn, in a ring */
	size_t early_bytes;
	VECTOR(struct text) spare;
};

void writer_init(struct writer *writer, int fd);

/* Writes the text and empties it. */
void writer_flush(struct writer *writer, struct text *text);

/*
 * The same for pieces that several threads make, which are written in the order of their turns.
 * They must be started in that order, from 0. `text` may get another buffer.
 */
void writer_flush_in_turn(struct writer *writer, u64 turn, struct text *text);

/* Call it after the last of those pieces. */
void writer_end_turns(struct writer *writer);

typedef void piece_maker(void *context, size_t piece, unsigned worker, struct text *out);

/* Makes `count` pieces of text in parallel, and writes them in order. */
void writer_add_pieces(struct writer *writer, unsigned workers, size_t count, piece_maker *make,
		       void *context);
