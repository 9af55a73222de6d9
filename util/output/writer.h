/* Where a report goes. After a failure it takes nothing more, so callers need not check each write.
 */
#pragma once

#include "base/text.h"
#include "base/workers.h"

struct writer {
	int fd;
	_Atomic int failure; /* the errno of the first write that failed */
	pthread_mutex_t lock;
	pthread_cond_t turn_changed;
	u64 turn;
};

void writer_init(struct writer *writer, int fd);

/* Writes the text and empties it. */
void writer_flush(struct writer *writer, struct text *text);

/*
 * The same for pieces that several threads make. Piece `turn` waits for all before it, so they must
 * be started in order. Count from writer_restart().
 */
void writer_flush_in_turn(struct writer *writer, u64 turn, struct text *text);
void writer_restart(struct writer *writer);

typedef void piece_maker(void *context, size_t piece, unsigned worker, struct text *out);

/* Makes `count` pieces of text in parallel, and writes them in order. */
void writer_add_pieces(struct writer *writer, unsigned workers, size_t count, piece_maker *make,
		       void *context);
