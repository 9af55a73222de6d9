#include "session/reader/pipeline.h"

#include <errno.h>

/* Blocks that may wait in memory for their round to end; more are parked. */
#define WAITING_LIMIT 48
/* For each worker: enough to keep it busy, few enough to stay in the caches. */
#define READY_PER_WORKER 2
/* Waking a thread costs the walker as much as a small job, so it does that for several at once. */
#define JOBS_WORTH_A_WAKING 8

struct job_queue {
	struct job *first, *last;
	size_t count;
};

/* A stream that is being read and walked. */
struct lane {
	struct input_position next_read;
	bool read_all;
	unsigned reading;
	bool walking;
	u64 reads_started, walks_started;
	struct block *unwalked[WORKER_LIMIT + 1]; /* by read number, in a ring */
};

struct pipeline {
	const stream_vector *streams;
	struct block_store *blocks;
	struct pipeline_steps steps;
	unsigned workers;

	pthread_mutex_t lock; /* guards all below */
	pthread_cond_t changed;

	VECTOR(struct lane *) lanes;
	u32 streams_started;
	bool finished;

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

static struct block **ring_slot(struct lane *lane, u64 number)
{
	return &lane->unwalked[number % ARRAY_SIZE(lane->unwalked)];
}

static void start_streams(struct pipeline *pipeline, size_t lanes)
{
	while (pipeline->lanes.count < lanes &&
	       pipeline->streams_started < pipeline->streams->count) {
		struct lane *lane = xcalloc(1, sizeof(*lane));
		const u32 stream = pipeline->streams_started++;

		lane->next_read =
			(struct input_position){ pipeline->streams->items[stream].start, stream };
		vector_push(&pipeline->lanes, lane);
	}
}

static void end_lane(struct pipeline *pipeline, struct lane *lane)
{
	struct lane **place = pipeline->lanes.items;

	while (*place != lane)
		place++;
	*place = pipeline->lanes.items[--pipeline->lanes.count];
	free(lane);
	start_streams(pipeline, pipeline->workers);
	pthread_cond_broadcast(&pipeline->changed);
}

static size_t ready_limit(const struct pipeline *pipeline)
{
	return (size_t)pipeline->workers * READY_PER_WORKER;
}

/* NULL if reading has to wait. The lanes share a read-ahead of one block for each worker. */
static struct lane *lane_to_read(const struct pipeline *pipeline)
{
	if (pipeline->ready.count >= ready_limit(pipeline))
		return NULL;
	vector_for_each(place, &pipeline->lanes) {
		struct lane *lane = *place;
		const u64 ahead = lane->reads_started - lane->walks_started;

		if (!lane->read_all && ahead * pipeline->lanes.count < pipeline->workers &&
		    (!lane->reading || pipeline->streams->items[lane->next_read.stream].seekable))
			return lane;
	}
	return NULL;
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
static void read_step(struct pipeline *pipeline, struct lane *lane)
{
	const struct input_position position = lane->next_read;
	const struct stream *stream = &pipeline->streams->items[position.stream];
	const u64 number = lane->reads_started++;

	lane->next_read.offset += BLOCK_SIZE;
	lane->read_all = lane->next_read.offset >= stream->end;
	lane->reading++;
	if (pipeline->ready.count)
		pthread_cond_signal(&pipeline->changed);
	pthread_mutex_unlock(&pipeline->lock);

	struct block *block = read_block(pipeline->blocks, stream, position);

	pthread_mutex_lock(&pipeline->lock);
	lane->reading--;
	lane->read_all |= block->ends_stream;
	*ring_slot(lane, number) = block;
}

static struct lane *lane_to_walk(const struct pipeline *pipeline)
{
	vector_for_each(lane, &pipeline->lanes)
		if (!(*lane)->walking && *ring_slot(*lane, (*lane)->walks_started))
			return *lane;
	return NULL;
}

static void walk_step(struct pipeline *pipeline, struct lane *lane, unsigned worker)
{
	struct block **slot = ring_slot(lane, lane->walks_started++);
	struct block *block = *slot;

	*slot = NULL;
	lane->walking = true;
	pthread_cond_signal(&pipeline->changed);
	pthread_mutex_unlock(&pipeline->lock);

	const bool wants_more = pipeline->steps.walk(pipeline->steps.context, block, worker);

	pthread_mutex_lock(&pipeline->lock);
	lane->walking = false;
	lane->read_all |= !wants_more;
	if (!lane->read_all || lane->walks_started < lane->reads_started)
		return;
	end_lane(pipeline, lane);
	if (pipeline->lanes.count)
		return;
	pthread_mutex_unlock(&pipeline->lock);

	pipeline->steps.finish(pipeline->steps.context, worker);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->finished = true;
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
	       pipeline->waiting.first->rounds_needed <= pipeline->rounds_ended)
		enqueue(&pipeline->ready, dequeue(&pipeline->waiting));
	if (pipeline->ready.count >= JOBS_WORTH_A_WAKING)
		pthread_cond_signal(&pipeline->changed);
}

static void park_step(struct pipeline *pipeline, unsigned worker)
{
	struct job *job = dequeue(&pipeline->to_park);

	pipeline->parking++;
	pthread_mutex_unlock(&pipeline->lock);

	block_park(pipeline->blocks, job->block, worker);

	pthread_mutex_lock(&pipeline->lock);
	pipeline->parking--;
	enqueue(&pipeline->waiting, job);
	promote_waiting(pipeline);
}

static bool is_done(const struct pipeline *pipeline)
{
	return pipeline->finished && !pipeline->to_park.count && !pipeline->parking &&
	       !pipeline->ready.count;
}

static void work(void *context, size_t index UNUSED, unsigned worker)
{
	struct pipeline *pipeline = context;

	LOCKED(&pipeline->lock);
	while (!is_done(pipeline)) {
		struct lane *const walkable = lane_to_walk(pipeline);
		struct lane *const readable = lane_to_read(pipeline);

		/* The serial steps come first, since the others could end up waiting for them. */
		if (walkable)
			walk_step(pipeline, walkable, worker);
		else if (readable)
			read_step(pipeline, readable);
		else if (pipeline->to_park.count)
			park_step(pipeline, worker);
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
		park_step(pipeline, worker);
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
	start_streams(pipeline, 1);
	return pipeline;
}

void pipeline_run(struct pipeline *pipeline)
{
	parallel_for(pipeline->workers, pipeline->workers, work, pipeline);
}

void pipeline_destroy(struct pipeline *pipeline)
{
	vector_deinit(&pipeline->lanes);
	pthread_cond_destroy(&pipeline->changed);
	pthread_mutex_destroy(&pipeline->lock);
	free(pipeline);
}
