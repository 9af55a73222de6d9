/*
 * A scanned recording, read once more to go through its samples one by one and in order. Since the
 * machine and the names are finished by then, nothing depends on how far the reading has got.
 */
#pragma once

#include "profile/rows/row_filter.h"

struct replay_options {
	const struct sample_filter *sample_filter;
	const struct row_filter *row_filter;
	struct stack_options stacks;
	bool reads_stacks; /* replayer_frames() will be called */
	bool hide_unresolved;
	unsigned workers;
	const _Atomic int *stop; /* as in struct sink */
};

/* One worker's position in a batch of samples. */
struct replayer;

/* Called on several threads, once for each `turn` from 0 on. They start in that order. */
typedef void replay_task(void *context, unsigned worker, u64 turn, struct replayer *replayer);

/* `input` is the scan's one recording, from input_open_again(). Returns what unwinding met with. */
struct unwind_counts replay_run(const struct namer *namer, struct input *input,
				const struct replay_options *options, replay_task *task,
				void *context);

/* The next sample of the batch that passes the filters, or NULL. The rest is about that one. */
const struct sample *replayer_next(struct replayer *replayer);

const char *replayer_comm(const struct replayer *replayer);

/* Where it was taken, with the symbol. */
struct place replayer_place(struct replayer *replayer);

/* The same for another address that it mentions. */
struct place replayer_place_of(struct replayer *replayer, u64 address);

/* As an observation, for filters and for the keys of its task and its memory access. */
struct point replayer_point(struct replayer *replayer);

struct sample_frames replayer_frames(struct replayer *replayer);
