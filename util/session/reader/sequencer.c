#include "session/reader/sequencer.h"

/* A batch of large samples is passed on before it is full, and before it would take a huge page. */
#define BATCH_BYTES (128 * KiB)
#define FIRST_BATCH_BYTES (32 * KiB)

/* A sample that waits for the user part of its chain. */
struct held_sample {
	struct ordered_record *record;
	const struct event *event;
	u64 cookie;
};

typedef VECTOR(struct held_sample) held_samples;

struct sequencer {
	const struct header *header;
	struct counters *counters;
	const struct sink *sink;
	ordered_batch_vector *finished;

	struct ordered_batch *open;
	size_t open_samples; /* the most that its records can yield */
	u64 batches_made, samples_made;

	struct int_map held_by_tid; /* index into `held` */
	VECTOR(held_samples) held;
};

/* The readings of a counter go to one buffer, and are in order unless it runs backward. */
bool sequencer_is_needed(const struct header *header)
{
	return header_has_flags(header, ATTR_DEFER_CALLCHAIN) ||
	       (header->events.read_counters && header_has_flags(header, ATTR_WRITE_BACKWARD));
}

static void finish_batch(struct sequencer *sequencer)
{
	if (sequencer->open)
		vector_push(sequencer->finished, sequencer->open);
	sequencer->open = NULL;
}

/* Makes sure of a batch for the next record, which yields at most `count` samples. */
static void make_room(struct sequencer *sequencer, size_t count)
{
	if (sequencer->open && (sequencer->open_samples + count > SAMPLE_BATCH ||
				sequencer->open->bytes.count > BATCH_BYTES))
		finish_batch(sequencer);
	if (sequencer->open)
		return;

	struct ordered_batch *batch = sequencer->open = xmalloc(sizeof(*batch));
	batch->sequence = sequencer->batches_made++;
	batch->samples_before = sequencer->samples_made;
	batch->bytes = (byte_vector){ 0 };
	batch->count = sequencer->open_samples = 0;
	vector_reserve(&batch->bytes, FIRST_BATCH_BYTES);
}

static bool admits(const struct sequencer *sequencer, const struct event *event)
{
	const struct sink *sink = sequencer->sink;

	return !sink->admits || sink->admits(sink->context, event);
}

/* A counter that is not admitted is made to look as if it had not moved. */
static void admit_counters(const struct sequencer *sequencer, const struct read_block *block)
{
	for (size_t i = 0; i < block->count; i++) {
		const struct counter_value moved = read_block_counter(block, i);
		const struct event *event = event_by_id(&sequencer->header->events, moved.id);

		if (event && moved.value && !admits(sequencer, event))
			read_block_overwrite(block, i, 0);
	}
}

/*
 * `user` is NULL unless the sample has waited for one. A record that cannot be read is passed
 * on all the same, and logged when it is decoded.
 */
static void emit(struct sequencer *sequencer, const struct event *event,
		 struct ordered_record *record, const struct deferred_chain *user)
{
	const bool swap = sequencer->header->swap;
	const size_t size = record_header_at(record->bytes, swap).size;
	size_t samples = 1;

	if (event && event->reads_counters) {
		const struct read_block block =
			counters_of_record(event, record->bytes, size, swap);

		admit_counters(sequencer, &block);
		samples = MAX(block.count, 1);
	} else if (event && !admits(sequencer, event)) {
		return;
	}
	make_room(sequencer, samples);
	ordered_batch_add(sequencer->open, record, size, user);
	sequencer->open_samples += samples;
	sequencer->samples_made++;
}

/* Whether the sample's chain ends in a promise of user frames; and which. */
static bool awaits_user_chain(const struct event *event, struct cursor sample, u64 *cookie)
{
	if (!(event->attr.flags & ATTR_DEFER_CALLCHAIN) ||
	    !event_has_fields(event, SAMPLE_CALLCHAIN))
		return false;
	cursor_bytes(&sample, event->sample.fixed_size);
	if (event_has_fields(event, SAMPLE_READ))
		read_block_take(&sample, event->attr.read_format);
	cursor_array(&sample, cursor_u64(&sample) - 2, sizeof(u64));

	const u64 mark = cursor_u64(&sample);
	*cookie = cursor_u64(&sample);
	return mark == CHAIN_USER_DEFERRED && !sample.failed;
}

static void hold(struct sequencer *sequencer, const struct event *event,
		 const struct ordered_record *record, u64 cookie)
{
	const bool swap = sequencer->header->swap;
	const size_t size = ordered_record_size(record_header_at(record->bytes, swap).size);
	const u32 tid = sample_tid(event, record->bytes, swap);
	const u64 index = *int_map_at(&sequencer->held_by_tid, tid, sequencer->held.count);

	if (index == sequencer->held.count)
		vector_push(&sequencer->held, (held_samples){ 0 });
	vector_push(&sequencer->held.items[index],
		    (struct held_sample){ memcpy(xmalloc(size), record, size), event, cookie });
}

static void add_sample(struct sequencer *sequencer, struct ordered_record *record, size_t size)
{
	const bool swap = sequencer->header->swap;
	const struct event *event =
		event_of_sample(&sequencer->header->events, record->bytes, size, swap);
	u64 cookie;

	if (event && event->reads_counters)
		counters_advance(sequencer->counters, event, record->bytes, size, record->position);
	if (event && awaits_user_chain(event, cursor_over(record->bytes, size, swap), &cookie))
		hold(sequencer, event, record, cookie);
	else
		emit(sequencer, event, record, NULL);
}

/* `user` is NULL at the end. A sample that waits for another cookie gets no user frames. */
static void release(struct sequencer *sequencer, held_samples *held,
		    const struct deferred_chain *user, u64 cookie)
{
	vector_for_each(sample, held) {
		const struct deferred_chain none = { .when = sample->record->when };

		emit(sequencer, sample->event, sample->record,
		     user && cookie == sample->cookie ? user : &none);
		free(sample->record);
	}
	held->count = 0;
}

static void add_deferred_chain(struct sequencer *sequencer, const struct ordered_record *ordered)
{
	const struct header *header = sequencer->header;
	struct record record = record_at(&header->events, ordered->bytes, header->swap);
	const u64 *index = int_map_find(&sequencer->held_by_tid, (u32)record.tid);
	const u64 cookie = cursor_u64(&record.body);
	const u64 count = cursor_u64(&record.body);
	const struct deferred_chain user = {
		ordered->when,
		cursor_slice(&record.body, MIN(count, RECORD_SIZE_LIMIT) * sizeof(u64))
	};

	if (index)
		release(sequencer, &sequencer->held.items[*index], &user, cookie);
}

void sequencer_add(struct sequencer *sequencer, struct ordered_record *record)
{
	const struct record_header frame = record_header_at(record->bytes, sequencer->header->swap);

	switch (frame.type) {
	case RECORD_SAMPLE:
		add_sample(sequencer, record, frame.size);
		break;
	case RECORD_CALLCHAIN_DEFERRED:
		add_deferred_chain(sequencer, record);
		break;
	default:
		break;
	}
}

void sequencer_finish(struct sequencer *sequencer)
{
	vector_for_each(held, &sequencer->held)
		release(sequencer, held, NULL, 0);
	finish_batch(sequencer);
}

struct sequencer *sequencer_create(const struct header *header, struct counters *counters,
				   const struct sink *sink, ordered_batch_vector *finished)
{
	struct sequencer *sequencer = xmalloc(sizeof(*sequencer));

	*sequencer = (struct sequencer){
		.header = header,
		.counters = counters,
		.sink = sink,
		.finished = finished,
	};
	return sequencer;
}

void sequencer_destroy(struct sequencer *sequencer)
{
	if (!sequencer)
		return;
	vector_for_each(held, &sequencer->held)
		vector_deinit(held);
	vector_deinit(&sequencer->held);
	int_map_deinit(&sequencer->held_by_tid);
	free(sequencer);
}
