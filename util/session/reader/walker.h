/* The serial step of reading: frames and inflates the records of a stream, for the timeline. */
#pragma once

#include "session/input/input.h"
#include "session/reader/pipeline.h"
#include "session/reader/sink.h"

/* What was seen on the way, besides the losses that each event keeps. */
struct input_counts {
	u64 records[RECORD_TYPE_END];
	u64 unknown_records;
	u64 trace_bytes;  /* of hardware traces, which are skipped */
	u64 map_timeouts; /* processes whose mappings the recorder gave up listing */
};

struct walker;

/* For the first stream. */
struct walker *walker_create(struct input *input, const struct sink *sink,
			     struct block_store *blocks, struct pipeline *pipeline);

/* For another one, once the first has been walked. */
struct walker *walker_create_later(const struct walker *first);
void walker_destroy(struct walker *walker);

/* As pipeline_steps.walk. */
bool walker_walk(struct walker *walker, struct block *block, unsigned worker);

/* Once all are walked: adds what a later one has found. Call it for each in turn. */
void walker_append(struct walker *first, struct walker *later);

/* Lets the last records take effect. */
struct input_counts walker_finish(struct walker *first, unsigned worker);
