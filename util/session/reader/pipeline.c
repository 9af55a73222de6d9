#include "session/reader/pipeline.h"

#include <errno.h>

/* Blocks that may wait in memory for their round to end; more are parked. */
#define WAITING_LIMIT 48
/* For each worker: enough to keep it busy, few enough to stay in the caches. */
#define READY_PER_WORKER 2

struct job_queue {
	struct job *first, *last;
	size_t count;
};

struct pipeline {
	const stream_vector *streams;
	struct block_store *blocks;
	struct pipeline_steps steps;
	unsigned workers;

	pthread_mutex_t lock; /* guards all below */
	pthread_cond_t changed;

	struct input_position next_read;
	u64 reads_started;
	unsigned reading;
	struct block *unwalked[WORKER_LIMIT + 1]; /* by read number, in a ring */

	u64 walks_started;
	bool walking;
	bool walked_all;

	struct job_queue to_park, waiting, ready;
	unsigned parking;
	u32 rounds_ended;
	unsigned delivering;
	bool paused;
};

static void enqueue(struct job_queue *queue, struct job *job)
{
	job->next = NULL;
	*(queue->count++ ? &queue->last->next : &queue->first) = job;
	queue->last = job;
}

static struct job *dequeue(struct job_queue *queue)
{
	struct job *job = queue->first;

	queue->first = job->next;
	queue->count--;
	return job;
}

static struct block **ring_slot(struct pipeline *pipeline, u64 number)
{
	return &pipeline->unwalked[number % ARRAY_SIZE(pipeline->unwalked)];
}

static bool read_all(const struct pipeline *pipeline)
{
	return pipeline->next_read.stream == pipeline->streams->count;
}

static void start_stream(struct pipeline *pipeline, u32 index)
{
	pipeline->next_read.stream = index;
	if (!read_all(pipeline))
		pipeline->next_read.offset = pipeline->streams->items[index].start;
}

static size_t ready_limit(const struct pipeline *pipeline)
{
	return (size_t)pipeline->workers * READY_PER_WORKER;
}

static bool can_read(const struct pipeline *pipeline)
{
	return !read_all(pipeline) && pipeline->ready.count < ready_limit(pipeline) &&
	       pipeline->reads_started - pipeline->walks_started < pipeline->workers &&
	       (!pipeline->reading ||
		pipeline->streams->items[pipeline->next_read.stream].seekable);
}

static struct block *read_block(struct block_store *blocks, const struct stream *stream,
				struct input_position position)
{
	const size_t size = MIN(BLOCK_SIZE, stream->end - position.offset);
	struct block *block = block_create(blocks);
	const ssize_t got = stream_read(stream, block_room(block), size, position.offset);

	block->position = position;
	block->read_error = got < 0 ? errno : 0;
	block_appended(block, MAX(got, 0));
	block->ends_stream = got < (ssize_t)size || position.offset + size == stream->end;
	if (stream->seekable) {
		block->home_fd = stream->fd;
		block->home_offset = position.offset;
	}
	return block;
}

/* Like the other steps, it is entered and left with the lock held, and works without it. */
static void read_step(struct pipeline *pipeline)
{
	const struct input_position position = pipeline->next_read;
	const struct stream *stream = &pipeline->streams->items[position.stream];
	const u64 number = pipeline->reads_started++;

	pipeline->next_read.offset += BLOCK_SIZE;
	if (pipeline->next_read.offset >= stream->end)
		start_stream(pipeline, position.stream + 1);
	pipeline->reading++;
	pthread_mutex_unlock(&pipeline->lock);

	struct block *block = read_block(pipeline->blocks, stream, position);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->reading--;
	if (block->ends_stream && pipeline->next_read.stream == position.stream)
		start_stream(pipeline, position.stream + 1);
	*ring_slot(pipeline, number) = block;
}

static bool can_walk(struct pipeline *pipeline)
{
	const bool at_end =
		read_all(pipeline) && pipeline->walks_started == pipeline->reads_started;

	return !pipeline->walking && !pipeline->walked_all &&
	       (at_end || *ring_slot(pipeline, pipeline->walks_started));
}

static void walk_step(struct pipeline *pipeline, unsigned worker)
{
	struct block **slot = ring_slot(pipeline, pipeline->walks_started++);
	struct block *block = *slot;

	*slot = NULL;
	pipeline->walking = true;
	pthread_cond_signal(&pipeline->changed);
	pthread_mutex_unlock(&pipeline->lock);

	pipeline->steps.walk(pipeline->steps.context, block, worker);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->walking = false;
	pipeline->walked_all = !block;
}

static void deliver_step(struct pipeline *pipeline, unsigned worker)
{
	struct job *job = dequeue(&pipeline->ready);

	pipeline->delivering++;
	pthread_cond_signal(&pipeline->changed);
	pthread_mutex_unlock(&pipeline->lock);

	pipeline->steps.deliver(pipeline->steps.context, job, worker);
	free(job);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->delivering--;
	if (pipeline->paused)
		pthread_cond_broadcast(&pipeline->changed);
}

static void promote_waiting(struct pipeline *pipeline)
{
	while (pipeline->waiting.count &&
	       pipeline->waiting.first->rounds_needed <= pipeline->rounds_ended) {
		enqueue(&pipeline->ready, dequeue(&pipeline->waiting));
		pthread_cond_signal(&pipeline->changed);
	}
}

static void park_step(struct pipeline *pipeline)
{
	struct job *job = dequeue(&pipeline->to_park);

	pipeline->parking++;
	pthread_mutex_unlock(&pipeline->lock);

	block_park(pipeline->blocks, job->block);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->parking--;
	enqueue(&pipeline->waiting, job);
	promote_waiting(pipeline);
}

static bool is_done(const struct pipeline *pipeline)
{
	return pipeline->walked_all && !pipeline->to_park.count && !pipeline->parking &&
	       !pipeline->ready.count;
}

static void work(void *context, size_t index UNUSED, unsigned worker)
{
	struct pipeline *pipeline = context;

	LOCKED(&pipeline->lock);
	while (!is_done(pipeline)) {
		/* The serial steps come first, since the others could end up waiting for them. */
		if (can_walk(pipeline))
			walk_step(pipeline, worker);
		else if (can_read(pipeline))
			read_step(pipeline);
		else if (pipeline->to_park.count)
			park_step(pipeline);
		else if (pipeline->ready.count && !pipeline->paused)
			deliver_step(pipeline, worker);
		else
			pthread_cond_wait(&pipeline->changed, &pipeline->lock);
	}
	pthread_cond_broadcast(&pipeline->changed);
}

void pipeline_submit(struct pipeline *pipeline, struct job job, unsigned worker)
{
	struct job *queued = xmalloc(sizeof(*queued));

	*queued = job;

	LOCKED(&pipeline->lock);
	if (job.block && pipeline->waiting.count >= WAITING_LIMIT) {
		enqueue(&pipeline->to_park, queued);
		pthread_cond_signal(&pipeline->changed);
	} else {
		enqueue(&pipeline->waiting, queued);
		promote_waiting(pipeline);
	}
	/* One compressed block can yield any number of jobs. */
	while (pipeline->to_park.count > ready_limit(pipeline))
		park_step(pipeline);
	while (pipeline->ready.count > WAITING_LIMIT + ready_limit(pipeline))
		deliver_step(pipeline, worker);
}

void pipeline_set_rounds_ended(struct pipeline *pipeline, u32 rounds)
{
	LOCKED(&pipeline->lock);
	pipeline->rounds_ended = rounds;
	promote_waiting(pipeline);
}

void pipeline_pause(struct pipeline *pipeline)
{
	LOCKED(&pipeline->lock);
	pipeline->paused = true;
	while (pipeline->delivering)
		pthread_cond_wait(&pipeline->changed, &pipeline->lock);
}

void pipeline_resume(struct pipeline *pipeline)
{
	LOCKED(&pipeline->lock);
	pipeline->paused = false;
	pthread_cond_broadcast(&pipeline->changed);
}

struct pipeline *pipeline_create(const stream_vector *streams, struct block_store *blocks,
				 const struct pipeline_steps *steps, unsigned workers)
{
	struct pipeline *pipeline = xmalloc(sizeof(*pipeline));

	*pipeline = (struct pipeline){
		.streams = streams,
		.blocks = blocks,
		.steps = *steps,
		.workers = workers,
		.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
		.changed = PTHREAD_COND_INITIALIZER,
	};
	start_stream(pipeline, 0);
	return pipeline;
}

void pipeline_run(struct pipeline *pipeline)
{
	parallel_for(pipeline->workers, pipeline->workers, work, pipeline);
}

void pipeline_destroy(struct pipeline *pipeline)
{
	pthread_cond_destroy(&pipeline->changed);
	pthread_mutex_destroy(&pipeline->lock);
	free(pipeline);
}
