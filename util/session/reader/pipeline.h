/*
 * Shares the work on an input among threads. Each block is read, then walked, then waits until the
 * records that bear on its samples have taken effect, and is then delivered. Only the walking of a
 * stream is serial, and reading where it is a pipe; any free thread takes whichever step is most
 * urgent.
 */
#pragma once

#include "session/input/stream.h"
#include "session/reader/block.h"

/* Samples to deliver: those of a block, or a batch that was put in order. */
struct job {
	struct job *next;
	u32 rounds_needed; /* it may start once this many rounds have ended */
	struct block *block;
	struct ordered_batch *ordered;
};

struct pipeline_steps {
	void *context;
	/*
	 * Takes over each block of a stream in order. The first stream is walked alone, since it
	 * may change the header; the others are then walked side by side. False if no more of the
	 * stream need be read.
	 */
	bool (*walk)(void *context, struct block *block, unsigned worker);
	/* Follows the last walk. */
	void (*finish)(void *context, unsigned worker);
	/* Takes over what the job holds. */
	void (*deliver)(void *context, const struct job *job, unsigned worker);
};

struct pipeline;

struct pipeline *pipeline_create(const stream_vector *streams, struct block_store *blocks,
				 const struct pipeline_steps *steps, unsigned workers);
void pipeline_destroy(struct pipeline *pipeline);

/* Returns when everything has been read and delivered. */
void pipeline_run(struct pipeline *pipeline);

/* The rest are for walking and finishing, which may be made to deliver jobs while others lag. */

void pipeline_submit(struct pipeline *pipeline, struct job job, unsigned worker);
void pipeline_set_rounds_ended(struct pipeline *pipeline, u32 rounds);

/* Between these two calls no job is running, so what jobs read may be changed. */
void pipeline_pause(struct pipeline *pipeline);
void pipeline_resume(struct pipeline *pipeline);
