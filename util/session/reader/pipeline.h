/*
 * Shares the work on an input among threads. Each block is read, then walked, then waits until the
 * records that bear on its samples have taken effect, and is then delivered. Only walking is
 * serial, and reading where the input is a pipe; any free thread takes whichever step is most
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
	/* Takes over each block, in input order; then is called once more, with NULL. */
	void (*walk)(void *context, struct block *block, unsigned worker);
	/* Takes over what the job holds. */
	void (*deliver)(void *context, const struct job *job, unsigned worker);
};

struct pipeline;

struct pipeline *pipeline_create(const stream_vector *streams, struct block_store *blocks,
				 const struct pipeline_steps *steps, unsigned workers);
void pipeline_destroy(struct pipeline *pipeline);

/* Returns when everything has been read and delivered. */
void pipeline_run(struct pipeline *pipeline);

/* The rest are for the walk step, which may be made to deliver jobs while others lag. */

void pipeline_submit(struct pipeline *pipeline, struct job job, unsigned worker);
void pipeline_set_rounds_ended(struct pipeline *pipeline, u32 rounds);

/* Between these two calls no job is running, so what jobs read may be changed. */
void pipeline_pause(struct pipeline *pipeline);
void pipeline_resume(struct pipeline *pipeline);
