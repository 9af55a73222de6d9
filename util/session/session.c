#include "session/session.h"

#include "session/reader/counters.h"
#include "session/reader/ordered_batch.h"

/* Less than this is done before a thread could start. */
#define SMALL_INPUT (64 * KiB)

/* What plain `perf record` writes. */
#define USUAL_FIELDS (SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_PERIOD)

struct batches {
	struct sample_batch decoded;
	struct sample_batch members; /* of the groups that those read */
};

struct session {
	struct input *input;
	const struct sink *sink;
	struct block_store blocks;
	struct walker **walkers;  /* by stream */
	struct batches **batches; /* by worker */
	struct input_counts counts;

	pthread_mutex_t progress_lock;
	u64 bytes_read, bytes_total;
};

/* A batch that was put in order has left room for its members, so it stays one batch. */
static void hand_over(const struct session *session, unsigned worker)
{
	const struct event_list *events = &session->input->header.events;
	const struct sink *sink = session->sink;
	struct batches *batches = session->batches[worker];
	size_t done = 0;

	if (events->read_counters) {
		do {
			done = counters_expand(events, &batches->decoded, done, &batches->members);
			sink->samples(sink->context, worker, &batches->members);
		} while (done < batches->decoded.count);
	} else {
		sink->samples(sink->context, worker, &batches->decoded);
	}
	batches->decoded.count = 0;
}

/* Where the decoding of a span has got to. */
struct decoding {
	u8 *record, *end;
	struct order_point point;
	u64 number;
};

static ALWAYS_INLINE size_t record_size(const u8 *record, const u8 *end, bool swap)
{
	const size_t size = record_header_at(record, swap).size;

	/* The walker checked this, but a file that is read a second time may have changed. */
	return likely(size <= (size_t)(end - record)) ? size : 0;
}

/*
 * Goes on while the records are sound samples and the batch has room. If `sole_type` is not 0, the
 * recording has one event, whose samples have those fields.
 */
static ALWAYS_INLINE void decode_run_as(const struct event_list *events, const u64 sole_type,
					const bool swap, struct decoding *decoding,
					struct sample_batch *batch)
{
	const struct order_point point = decoding->point;
	const struct event *const sole_event = events->all.count == 1 ? events->all.items[0] : NULL;
	u8 *record = decoding->record, *const end = decoding->end;
	struct sample *sample = batch->samples + batch->count;
	struct sample_details *details = batch->details + batch->count;
	u64 number = decoding->number;

	for (; record < end && sample < batch->samples + SAMPLE_BATCH; sample++, details++) {
		const size_t size = record_size(record, end, swap);
		const struct event *event = sole_type || sole_event
						    ? sole_event
						    : event_of_sample(events, record, size, swap);

		prefetch_ahead(record, size);
		if (unlikely(!event) ||
		    unlikely(!sample_decode(event,
					    sole_type ? sample_layout_of(sole_type) : event->sample,
					    record, size, swap, sample, details)))
			break;

		const moment when = order_moment(point, sample->time);
		sample->when = when;
		sample->rank = sample_rank(when, number++);
		record += size;
	}
	batch->count = sample - batch->samples;
	decoding->record = record;
	decoding->number = number;
}

/* Constants let the compiler drop a test from each field. */
static NOINLINE void decode_run(const struct header *header, struct decoding *decoding,
				struct sample_batch *batch)
{
	const struct event_list *events = &header->events;

	if (header->swap)
		decode_run_as(events, 0, true, decoding, batch);
	else if (events->all.count == 1 && events->all.items[0]->attr.sample_type == USUAL_FIELDS)
		decode_run_as(events, USUAL_FIELDS, false, decoding, batch);
	else
		decode_run_as(events, 0, false, decoding, batch);
}

/* Logs the sample that decode_run() stopped at, and keeps what can be read of it. */
static void pass_bad_sample(const struct session *session, const struct block *block, size_t size,
			    struct decoding *decoding, struct sample_batch *batch)
{
	const struct header *header = &session->input->header;
	const struct event *event =
		event_of_sample(&header->events, decoding->record, size, header->swap);
	struct sample *sample = &batch->samples[batch->count];
	const bool salvaged =
		event && sample_salvage(event, decoding->record, size, header->swap, sample);

	damage_add_sample(&session->input->damage,
			  block_position(block, decoding->record - block->buffer), event, salvaged);
	decoding->record += size;
	if (!salvaged)
		return;
	sample->when = order_moment(decoding->point, sample->time);
	sample->rank = sample_rank(sample->when, decoding->number++);
	batch->count++;
}

static void decode_span(const struct session *session, const struct block *block,
			const struct span *span, unsigned worker)
{
	const struct header *header = &session->input->header;
	struct sample_batch *batch = &session->batches[worker]->decoded;
	struct decoding decoding = { block->buffer + span->start, block->buffer + span->end,
				     span->point, span->samples_before };

	while (decoding.record < decoding.end) {
		const u8 *record = decoding.record;
		const size_t size = record_size(record, decoding.end, header->swap);

		if (size < RECORD_HEADER_SIZE) {
			damage_add(&session->input->damage, block->position,
				   "the file changed while it was being read");
			return;
		}
		decode_run(header, &decoding, batch);
		if (decoding.record == record)
			pass_bad_sample(session, block, size, &decoding, batch);
		if (batch->count == SAMPLE_BATCH)
			hand_over(session, worker);
	}
}

static void deliver_block(struct session *session, struct block *block, unsigned worker)
{
	if (!block_unpark(&session->blocks, block)) {
		damage_add(&session->input->damage, block->position,
			   "the file shrank while it was being read");
		return;
	}

	vector_for_each(span, &block->spans)
		decode_span(session, block, span, worker);
	if (session->batches[worker]->decoded.count)
		hand_over(session, worker);
}

static void deliver_ordered(struct session *session, struct ordered_batch *ordered, unsigned worker)
{
	CLEANUP(arena_deinit) struct arena chains = { 0 };
	struct sample_batch *batch = &session->batches[worker]->decoded;

	ordered_batch_decode(ordered, &session->input->header, &session->input->damage, &chains,
			     batch);
	/* Even if it is empty, since a sink may count on every number of the sequence. */
	hand_over(session, worker);
}

static void deliver(void *context, const struct job *job, unsigned worker)
{
	struct session *session = context;

	if (!session->batches[worker])
		session->batches[worker] = xcalloc(1, sizeof(struct batches));
	if (job->block) {
		deliver_block(session, job->block, worker);
		block_destroy(&session->blocks, job->block);
	} else {
		deliver_ordered(session, job->ordered, worker);
		ordered_batch_destroy(job->ordered);
	}
}

static void report_progress(struct session *session, size_t bytes)
{
	LOCKED(&session->progress_lock);
	session->bytes_read += bytes;
	session->sink->progress(session->sink->context, session->bytes_read, session->bytes_total);
}

static bool walk(void *context, struct block *block, unsigned worker)
{
	struct session *session = context;
	struct walker **walker = &session->walkers[block->position.stream];
	const size_t bytes = block->end - block->start;

	if (!*walker)
		*walker = walker_create_later(session->walkers[0]);
	if (session->sink->progress)
		report_progress(session, bytes);
	return walker_walk(*walker, block, worker);
}

static void finish(void *context, unsigned worker)
{
	struct session *session = context;

	for (size_t stream = 1; stream < session->input->streams.count; stream++) {
		walker_append(session->walkers[0], session->walkers[stream]);
		walker_destroy(session->walkers[stream]);
	}
	session->counts = walker_finish(session->walkers[0], worker);
}

static void announce_build_ids(const struct header *header, const struct sink *sink)
{
	struct cursor section = header_feature(header, FEATURE_BUILD_ID);

	for (struct record entry; sink->records && feature_next_build_id(&section, &entry);)
		sink->records(sink->context, &entry, 1);
}

struct input_counts session_read(struct input *input, const struct sink *sink, unsigned workers)
{
	AUTO_FREE struct walker **walkers = xcalloc(input->streams.count, sizeof(void *));
	struct session session = {
		.input = input,
		.sink = sink,
		.walkers = walkers,
		.progress_lock = PTHREAD_MUTEX_INITIALIZER,
		.bytes_total = input_size(input),
	};
	const struct pipeline_steps steps = { &session, walk, finish, deliver };

	if (input->streams.items[0].seekable && input_size(input) < SMALL_INPUT)
		workers = 1;
	block_store_init(&session.blocks);
	session.batches = xcalloc(workers, sizeof(struct batches *));

	struct pipeline *pipeline =
		pipeline_create(&input->streams, &session.blocks, &steps, workers);
	walkers[0] = walker_create(input, sink, &session.blocks, pipeline);
	announce_build_ids(&input->header, sink);
	pipeline_run(pipeline);
	input_note_changes(input);

	walker_destroy(walkers[0]);
	pipeline_destroy(pipeline);
	for (unsigned i = 0; i < workers; i++)
		free(session.batches[i]);
	free(session.batches);
	block_store_deinit(&session.blocks);
	return session.counts;
}
