/* How a session hands over what it reads. */
#pragma once

#include "session/format/record.h"
#include "session/format/sample.h"

#define SAMPLE_BATCH 256

struct sample_batch {
	u64 sequence; /* 0, 1, 2... where samples are ordered; batches start in that order */
	size_t count;
	struct sample samples[SAMPLE_BATCH];
	struct sample_details details[SAMPLE_BATCH];
};

struct ordered_record;

struct sink {
	void *context;

	/*
	 * Records that are not samples, in the order in which they take effect; never concurrent.
	 * NULL if they are not wanted, and then samples do not wait for them.
	 */
	void (*records)(void *context, const struct record *records, size_t count);

	/*
	 * Called on several threads at once, and only after records() has had everything up to the
	 * end of the samples' batch. NULL if samples are not wanted.
	 */
	void (*samples)(void *context, unsigned worker, const struct sample_batch *batch);

	/* Optional: sees the event of each sample first, in order, and may drop the sample. */
	bool (*admits)(void *context, const struct event *event);

	/*
	 * Optional, and asked on any thread. Putting a sample in order copies it twice, which is
	 * much quicker without its copy of the stack.
	 */
	bool (*wants_stack_copy)(void *context, const struct sample *sample);

	/*
	 * Optional, and in place of samples(): every record, undecoded, a round at a time and in
	 * order, after records() has had that round. The bytes are the sink's to change.
	 */
	void (*round)(void *context, struct ordered_record *const *records, size_t count);
	bool ignores_times; /* so that the order is that of the input */

	/* Optional. `total` is 0 for a pipe. Never concurrent. */
	void (*progress)(void *context, u64 bytes_read, u64 total);

	/* Optional: once this is not 0, the rest of the input is not wanted. */
	const _Atomic int *stop;

	/* Sort the samples too, which is slower. Some recordings need it anyway. */
	bool ordered;
};
