#include "session/sequencer.h"

/* A batch of large samples is passed on before it is full. */
#define BATCH_BYTES (256 * KiB)

typedef VECTOR(struct ordered_record *) held_samples;

/* An inherited counter counts in each thread on its own. */
struct counter {
	u64 id;
	s32 tid; /* 0 unless it is inherited */
	const struct event *event;
	u64 previous_value;
};

struct sequencer {
	const struct header *header;
	struct damage_log *damage;
	const struct sink *sink;
	ordered_batch_vector *finished;

	struct ordered_batch *open;
	size_t open_bytes;
	u64 batches_made, samples_made;

	VECTOR(struct counter) counters;
	struct hash_index counter_index;

	struct int_map held_by_tid; /* index into `held` */
	VECTOR(held_samples) held;
};

/* The user part of a chain, as a CALLCHAIN_DEFERRED record has it. */
struct deferred_chain {
	u64 cookie;
	struct cursor addresses;
};

bool sequencer_is_needed(const struct header *header)
{
	return header_samples(header, SAMPLE_READ) ||
	       header_has_flags(header, ATTR_DEFER_CALLCHAIN);
}

static void finish_batch(struct sequencer *sequencer)
{
	if (sequencer->open)
		vector_push(sequencer->finished, sequencer->open);
	sequencer->open = NULL;
}

/* The batch for the next record, which yields at most `count` samples. */
static struct ordered_batch *batch_with_room(struct sequencer *sequencer, size_t count)
{
	if (sequencer->open && (sequencer->open->batch.count + count > SAMPLE_BATCH ||
				sequencer->open_bytes > BATCH_BYTES))
		finish_batch(sequencer);
	if (!sequencer->open) {
		sequencer->open = xmalloc(sizeof(*sequencer->open));
		sequencer->open->bytes = (struct arena){ 0 };
		sequencer->open->batch.count = 0;
		sequencer->open->batch.sequence = sequencer->batches_made++;
		sequencer->open_bytes = 0;
	}
	return sequencer->open;
}

static void emit(struct sequencer *sequencer, const struct sample *sample)
{
	struct sample_batch *batch = &sequencer->open->batch;

	if (sequencer->sink->admits && !sequencer->sink->admits(sequencer->sink->context, sample))
		return;
	batch->samples[batch->count] = *sample;
	batch->samples[batch->count++].rank = sequencer->samples_made++;
}

/* NULL if no event has the id. A group is inherited as a whole, so its leader speaks for it. */
static struct counter *counter_for(struct sequencer *sequencer, const struct sample *leader, u64 id)
{
	const s32 tid = leader->event->attr.flags & ATTR_INHERIT ? leader->tid : 0;
	const u64 hash = hash_mix((u64)(u32)tid << 32, id);
	struct counter *known = sequencer->counters.items;
	const u32 found = hash_index_find(&sequencer->counter_index, hash, at,
					  known[at].id == id && known[at].tid == tid);

	if (found != NO_ID)
		return &known[found];

	const struct event *event = event_by_id(&sequencer->header->events, id);
	if (!event)
		return NULL;
	hash_index_add(&sequencer->counter_index, hash, sequencer->counters.count);
	vector_push(&sequencer->counters, (struct counter){ id, tid, event, 0 });
	return &vector_last(&sequencer->counters);
}

/* Each counter that has moved gives a sample of its event, weighted by how far. */
static void emit_counters(struct sequencer *sequencer, const struct sample *leader,
			  struct input_position position, size_t room)
{
	struct counter_value values[SAMPLE_BATCH];
	struct sample sample = *leader;
	struct cursor block = leader->details->read;
	const size_t count =
		read_block_decode(&block, leader->event->attr.read_format, values, room);

	if (count > room)
		damage_add(sequencer->damage, position, "a sample reads too many counters");
	for (size_t i = 0; i < MIN(count, room); i++) {
		struct counter *counter = counter_for(sequencer, leader, values[i].id);

		if (!counter) {
			damage_add_sample(sequencer->damage, position, NULL, false);
			continue;
		}
		sample.event = counter->event;
		sample.period = values[i].value - counter->previous_value;
		counter->previous_value = values[i].value;
		if (sample.period)
			emit(sequencer, &sample);
	}
}

static bool awaits_user_chain(const struct sample *sample)
{
	const struct words chain = sample->details->chain;

	return sample->event->attr.flags & ATTR_DEFER_CALLCHAIN && chain.count >= 2 &&
	       chain.items[chain.count - 2] == CHAIN_USER_DEFERRED;
}

/* Replaces the cookie at the end of the chain by the addresses that it stands for, if any. */
static struct words join_chain(struct arena *arena, struct words chain, struct deferred_chain user)
{
	const size_t kept = chain.count - 1;
	const size_t added =
		chain.items[kept] == user.cookie ? cursor_left(&user.addresses) / sizeof(u64) : 0;
	u64 *joined = arena_array(arena, u64, kept + added);

	memcpy(joined, chain.items, kept * sizeof(u64));
	joined[kept - 1] = CHAIN_USER;
	for (size_t i = 0; i < added; i++)
		joined[kept + i] = cursor_u64(&user.addresses);
	return (struct words){ joined, kept + added };
}

static void hold(struct sequencer *sequencer, const struct ordered_record *record, size_t size,
		 s32 tid)
{
	const size_t whole = offsetof(struct ordered_record, bytes) + size;
	const u64 index = *int_map_at(&sequencer->held_by_tid, (u32)tid, sequencer->held.count);

	if (index == sequencer->held.count)
		vector_push(&sequencer->held, (held_samples){ 0 });
	vector_push(&sequencer->held.items[index],
		    memcpy(xmalloc(MAX(whole, sizeof(*record))), record, whole));
}

/* `user` is NULL when the sample is first seen. */
static void add_sample(struct sequencer *sequencer, const struct ordered_record *record,
		       const struct deferred_chain *user)
{
	const struct header *header = sequencer->header;
	const size_t size = record_header_at(record->bytes, header->swap).size;
	const struct event *event =
		event_of_sample(&header->events, record->bytes, size, header->swap);
	const bool reads =
		event && event_samples(event, SAMPLE_READ) && event->attr.read_format & READ_ID;
	const size_t room = reads ? MIN(size / (2 * sizeof(u64)), SAMPLE_BATCH) : 1;
	struct ordered_batch *open = batch_with_room(sequencer, MAX(room, 1));
	struct arena *arena = &open->bytes;
	/* All samples that the record yields share these. */
	struct sample_details *details = &open->batch.details[open->batch.count];
	struct sample sample;

	sequencer->open_bytes += size;

	u8 *copy = arena_copy(arena, record->bytes, size);
	if (!event ||
	    !sample_decode(event, event->sample, copy, size, header->swap, &sample, details)) {
		const bool salvaged =
			event && sample_salvage(event, copy, size, header->swap, &sample);

		damage_add_sample(sequencer->damage, record->position, event, salvaged);
		if (!salvaged)
			return;
	}

	sample.when = record->when;
	if (user) {
		details->chain = join_chain(arena, sample.details->chain, *user);
	} else if (awaits_user_chain(&sample)) {
		hold(sequencer, record, size, sample.tid);
		return;
	}

	if (reads)
		emit_counters(sequencer, &sample, record->position, room);
	else
		emit(sequencer, &sample);
}

static void release(struct sequencer *sequencer, held_samples *held, struct deferred_chain user)
{
	vector_for_each(record, held) {
		add_sample(sequencer, *record, &user);
		free(*record);
	}
	held->count = 0;
}

static void add_deferred_chain(struct sequencer *sequencer, const u8 *bytes)
{
	const struct header *header = sequencer->header;
	struct record record = record_at(&header->events, bytes, header->swap);
	const u64 *index = int_map_find(&sequencer->held_by_tid, (u32)record.tid);
	struct deferred_chain user = { .cookie = cursor_u64(&record.body) };
	const u64 count = cursor_u64(&record.body);

	user.addresses = cursor_slice(&record.body, MIN(count, RECORD_SIZE_LIMIT) * sizeof(u64));
	if (index)
		release(sequencer, &sequencer->held.items[*index], user);
}

void sequencer_add(struct sequencer *sequencer, const struct ordered_record *record)
{
	const struct record_header frame = record_header_at(record->bytes, sequencer->header->swap);

	switch (frame.type) {
	case RECORD_SAMPLE:
		add_sample(sequencer, record, NULL);
		break;
	case RECORD_CALLCHAIN_DEFERRED:
		add_deferred_chain(sequencer, record->bytes);
		break;
	default:
		break;
	}
}

void sequencer_finish(struct sequencer *sequencer)
{
	vector_for_each(held, &sequencer->held)
		release(sequencer, held, (struct deferred_chain){ 0 });
	finish_batch(sequencer);
}

struct sequencer *sequencer_create(const struct header *header, struct damage_log *damage,
				   const struct sink *sink, ordered_batch_vector *finished)
{
	struct sequencer *sequencer = xmalloc(sizeof(*sequencer));

	*sequencer = (struct sequencer){
		.header = header,
		.damage = damage,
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
	vector_deinit(&sequencer->counters);
	hash_index_deinit(&sequencer->counter_index);
	free(sequencer);
}

void ordered_batch_destroy(struct ordered_batch *batch)
{
	arena_deinit(&batch->bytes);
	free(batch);
}
