#include "output/writer.h"

#include "base/file.h"

#include <errno.h>
#include <stdalign.h>

/* Workers go on past a slow piece until this much is waiting for it. */
#define EARLY_BYTES_LIMIT (4 * MiB)

struct piece_job {
	struct writer *writer;
	piece_maker *make;
	void *context;
	struct {
		alignas(64) struct text text; /* a cache line each */
	} buffers[WORKER_LIMIT];
};

void writer_init(struct writer *writer, int fd)
{
	*writer = (struct writer){
		.fd = fd,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.turn_changed = PTHREAD_COND_INITIALIZER,
	};
}

void writer_flush(struct writer *writer, struct text *text)
{
	if (!writer->failure && !write_fully(writer->fd, text->items, text->count))
		writer->failure = errno;
	text->count = 0;
}

static void leave_early(struct writer *writer, u64 turn, struct text *text)
{
	writer->early[turn % EARLY_PIECES].text = *text;
	writer->early[turn % EARLY_PIECES].is_made = true;
	writer->early_bytes += text->capacity;
	*text = writer->spare.count ? writer->spare.items[--writer->spare.count]
				    : (struct text){ 0 };
}

/* Nobody else writes until the turn moves on, so the lock is not needed meanwhile. */
static void take_turn(struct writer *writer, struct text *text)
{
	pthread_mutex_unlock(&writer->lock);
	writer_flush(writer, text);
	pthread_mutex_lock(&writer->lock);
	writer->turn++;
}

static bool has_room_for(const struct writer *writer, u64 turn)
{
	return turn - writer->turn < EARLY_PIECES && writer->early_bytes < EARLY_BYTES_LIMIT;
}

void writer_flush_in_turn(struct writer *writer, u64 turn, struct text *text)
{
	LOCKED(&writer->lock);
	while (turn != writer->turn && !has_room_for(writer, turn))
		pthread_cond_wait(&writer->turn_changed, &writer->lock);
	if (turn != writer->turn) {
		leave_early(writer, turn, text);
		return;
	}

	take_turn(writer, text);
	while (writer->early[writer->turn % EARLY_PIECES].is_made) {
		struct text next = writer->early[writer->turn % EARLY_PIECES].text;

		writer->early[writer->turn % EARLY_PIECES].is_made = false;
		writer->early_bytes -= next.capacity;
		pthread_cond_broadcast(&writer->turn_changed);
		take_turn(writer, &next);
		vector_push(&writer->spare, next);
	}
	pthread_cond_broadcast(&writer->turn_changed);
}

void writer_end_turns(struct writer *writer)
{
	vector_for_each(text, &writer->spare)
		text_deinit(text);
	vector_deinit(&writer->spare);
	writer->turn = 0;
}

static void add_piece(void *context, size_t piece, unsigned worker)
{
	struct piece_job *job = context;
	struct text *text = &job->buffers[worker].text;

	if (!job->writer->failure)
		job->make(job->context, piece, worker, text);
	writer_flush_in_turn(job->writer, piece, text);
}

void writer_add_pieces(struct writer *writer, unsigned workers, size_t count, piece_maker *make,
		       void *context)
{
	struct piece_job job = { .writer = writer, .make = make, .context = context };

	parallel_for(workers, count, add_piece, &job);
	writer_end_turns(writer);
	for (unsigned worker = 0; worker < workers; worker++)
		text_deinit(&job.buffers[worker].text);
}
