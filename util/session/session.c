#include "session/session.h"

#include "session/sequencer.h"

/* Less than this is done before a thread could start. */
#define SMALL_INPUT (64 * KiB)

struct session {
	struct input *input;
	const struct sink *sink;
	struct block_store blocks;
	struct walker *walker;
	struct sample_batch **batches; /* one for each worker */
};

static void flush(const struct session *session, struct sample_batch *batch, unsigned worker)
{
	if (batch->count)
		session->sink->samples(session->sink->context, worker, batch);
	batch->count = 0;
}

/* Each header says where the next is, so the processor cannot look ahead by itself. */
static ALWAYS_INLINE void prefetch_ahead(const u8 *record, size_t size)
{
	const size_t distance = 2 * KiB, line = 64;

	for (size_t at = 0; size < distance && at < size; at += line)
		__builtin_prefetch(record + distance + at);
}

static ALWAYS_INLINE void decode_span(const struct session *session, const struct block *block,
				      const struct span span, unsigned worker, const bool swap)
{
	const struct event_list events = session->input->header.events;
	struct sample_batch *batch = session->batches[worker];
	u8 *const end = block->buffer + span.end;
	size_t count = batch->count;
	u64 number = span.samples_before;

	for (u8 *record = block->buffer + span.start; record < end;) {
		const size_t size = record_header_at(record, swap).size;
		struct sample *sample = &batch->samples[count];

		/* The walker checked this, but a file that is read a second time may have changed.
		 */
		if (unlikely(size < RECORD_HEADER_SIZE || record + size > end)) {
			damage_add(&session->input->damage, block->position,
				   "the file changed while it was being read");
			break;
		}

		prefetch_ahead(record, size);

		const struct event *event = event_of_sample(&events, record, size, swap);
		if (likely(event && sample_decode(event, record, size, swap, sample,
						  &batch->details[count]))) {
			sample->when = order_moment(span.point, sample->time);
			sample->rank = sample_rank(sample->when, number++);
			count++;
		} else {
			damage_add_sample(&session->input->damage,
					  block_position(block, record - block->buffer), event);
		}
		record += size;
		if (count == SAMPLE_BATCH) {
			batch->count = count;
			flush(session, batch, worker);
			count = 0;
		}
	}
	batch->count = count;
}

static void deliver_block(struct session *session, struct block *block, unsigned worker)
{
	if (!block_unpark(&session->blocks, block)) {
		damage_add(&session->input->damage, block->position,
			   "the file shrank while it was being read");
		return;
	}

	if (!session->batches[worker])
		session->batches[worker] = xcalloc(1, sizeof(struct sample_batch));
	vector_for_each(span, &block->spans) {
		/* With a constant byte order, the compiler drops the test from every field. */
		if (session->input->header.swap)
			decode_span(session, block, *span, worker, true);
		else
			decode_span(session, block, *span, worker, false);
	}
	flush(session, session->batches[worker], worker);
}

static void deliver(void *context, const struct job *job, unsigned worker)
{
	struct session *session = context;

	if (job->block) {
		deliver_block(session, job->block, worker);
		block_destroy(&session->blocks, job->block);
	} else {
		session->sink->samples(session->sink->context, worker, &job->ordered->batch);
		ordered_batch_destroy(job->ordered);
	}
}

static void walk(void *context, struct block *block, unsigned worker)
{
	const struct session *session = context;

	walker_walk(session->walker, block, worker);
}

static void announce_build_ids(const struct header *header, const struct sink *sink)
{
	struct cursor section = header_feature(header, FEATURE_BUILD_ID);

	for (struct record entry; feature_next_build_id(&section, &entry);)
		sink->records(sink->context, &entry, 1);
}

struct input_counts session_read(struct input *input, const struct sink *sink, unsigned workers)
{
	struct session session = { .input = input, .sink = sink };
	const struct pipeline_steps steps = { &session, walk, deliver };
	struct input_counts counts = { 0 };

	if (input->streams.items[0].seekable && input_size(input) < SMALL_INPUT)
		workers = 1;
	block_store_init(&session.blocks);
	session.batches = xcalloc(workers, sizeof(struct sample_batch *));

	struct pipeline *pipeline =
		pipeline_create(&input->streams, &session.blocks, &steps, workers);
	session.walker = walker_create(input, sink, &session.blocks, pipeline, &counts);
	announce_build_ids(&input->header, sink);
	pipeline_run(pipeline);

	walker_destroy(session.walker);
	pipeline_destroy(pipeline);
	for (unsigned i = 0; i < workers; i++)
		free(session.batches[i]);
	free(session.batches);
	block_store_deinit(&session.blocks);
	return counts;
}
