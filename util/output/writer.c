#include "output/writer.h"

#include "base/file.h"

#include <errno.h>
#include <stdalign.h>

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

void writer_flush_in_turn(struct writer *writer, u64 turn, struct text *text)
{
	LOCKED(&writer->lock);
	while (writer->turn != turn)
		pthread_cond_wait(&writer->turn_changed, &writer->lock);
	writer_flush(writer, text);
	writer->turn++;
	pthread_cond_broadcast(&writer->turn_changed);
}

void writer_restart(struct writer *writer)
{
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

	writer_restart(writer);
	parallel_for(workers, count, add_piece, &job);
	for (unsigned worker = 0; worker < workers; worker++)
		text_deinit(&job.buffers[worker].text);
}
