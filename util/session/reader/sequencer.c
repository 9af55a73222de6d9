#include "session/reader/sequencer.h"

#include "session/format/read_block.h"

/* A batch of large samples is passed on before it is full. */
#define BATCH_BYTES (256 * KiB)
#define FIRST_BATCH_BYTES (32 * KiB)

/* A sample that waits for the user part of its chain. */
struct held_sample {
	struct ordered_record *record;
	u64 cookie;
};

typedef VECTOR(struct held_sample) held_samples;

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

/* A SAMPLE record, as far as it has been read. */
struct pending {
	const struct ordered_record *record;
	size_t size;
	const struct event *event; /* NULL if it is unknown */
	s32 tid;
	struct cursor rest;		   /* what follows its fixed fields */
	const struct deferred_chain *user; /* NULL when it is first seen */
	u32 kept_at;			   /* in the open batch; NO_ID until it yields a sample */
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

/* Makes sure of a batch for the next record, which yields at most `count` samples. */
static void make_room(struct sequencer *sequencer, size_t count)
{
	if (sequencer->open && (sequencer->open->count + count > SAMPLE_BATCH ||
				sequencer->open->bytes.count > BATCH_BYTES))
		finish_batch(sequencer);
	if (sequencer->open)
		return;

	struct ordered_batch *batch = sequencer->open = xmalloc(sizeof(*batch));
	batch->sequence = sequencer->batches_made++;
	batch->samples_before = sequencer->samples_made;
	batch->bytes = (byte_vector){ 0 };
	batch->count = 0;
	vector_reserve(&batch->bytes, FIRST_BATCH_BYTES);
}

static ALWAYS_INLINE void emit(struct sequencer *sequencer, struct pending *pending,
			       const struct event *event, u64 period)
{
	const struct sink *sink = sequencer->sink;
	struct ordered_batch *batch = sequencer->open;
	const struct cursor addresses =
		pending->user ? pending->user->addresses : cursor_over(NULL, 0, false);

	if (event && sink->admits && !sink->admits(sink->context, event))
		return;
	if (pending->kept_at == NO_ID)
		pending->kept_at =
			ordered_batch_keep(batch, pending->record, pending->size, addresses);
	batch->samples[batch->count++] = (struct ordered_sample){
		pending->kept_at, pending->user ? cursor_left(&addresses) / sizeof(u64) : NO_ID,
		event, period
	};
	sequencer->samples_made++;
}

/* NULL if no event has the id. A group is inherited as a whole, so its leader speaks for it. */
static ALWAYS_INLINE struct counter *counter_for(struct sequencer *sequencer,
						 const struct pending *leader, u64 id)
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

/* A value that is less than the previous one is of a new thread, which has an old one's tid. */
static u64 advance(struct counter *counter, u64 value)
{
	const u64 previous = counter->previous_value;

	counter->previous_value = value;
	return value >= previous ? value - previous : value;
}

/* Each counter that has moved gives a sample of its event, weighted by how far. */
static ALWAYS_INLINE void emit_counters(struct sequencer *sequencer, struct pending *leader,
					const struct read_block *block)
{
	const size_t count = block->count;
	const struct input_position position = leader->record->position;

	if (count > SAMPLE_BATCH)
		damage_add(sequencer->damage, position, "a sample reads too many counters");
	make_room(sequencer, MIN(count, SAMPLE_BATCH));
	for (size_t i = 0; i < MIN(count, SAMPLE_BATCH); i++) {
		const struct counter_value read = read_block_counter(block, i);
		struct counter *counter = counter_for(sequencer, leader, read.id);

		if (!counter) {
			damage_add_sample(sequencer->damage, position, NULL, false);
			continue;
		}

		const u64 period = leader->user ? read.value : advance(counter, read.value);
		if (period)
			emit(sequencer, leader, counter->event, period);
	}
}

/* Whether the chain, which must come next, ends in a promise of user frames; and which. */
static ALWAYS_INLINE bool awaits_user_chain(const struct pending *pending, u64 *cookie)
{
	struct cursor rest = pending->rest;

	if (!(pending->event->attr.flags & ATTR_DEFER_CALLCHAIN) ||
	    !event_samples(pending->event, SAMPLE_CALLCHAIN))
		return false;
	cursor_array(&rest, cursor_u64(&rest) - 2, sizeof(u64));

	const u64 mark = cursor_u64(&rest);
	*cookie = cursor_u64(&rest);
	return mark == CHAIN_USER_DEFERRED && !rest.failed;
}

/* Later samples may pass a held one, so its copy gets how far the counters have moved by now. */
static void store_advances(struct sequencer *sequencer, const struct pending *leader,
			   const struct read_block *block, struct ordered_record *copy)
{
	u8 *const values = copy->bytes + (block->counters - leader->record->bytes);

	for (size_t i = 0; i < block->count; i++) {
		const struct counter_value read = read_block_counter(block, i);
		struct counter *counter = counter_for(sequencer, leader, read.id);
		const u64 moved = counter ? advance(counter, read.value) : 0;

		*(unaligned_u64 *)(values + i * block->counter_size) =
			block->swap ? bswap_64(moved) : moved;
	}
}

static void hold(struct sequencer *sequencer, struct pending pending, struct read_block block,
		 u64 cookie)
{
	const size_t size = ordered_record_size(pending.size);
	struct ordered_record *copy = memcpy(xmalloc(size), pending.record, size);
	const u64 index =
		*int_map_at(&sequencer->held_by_tid, (u32)pending.tid, sequencer->held.count);

	if (index == sequencer->held.count)
		vector_push(&sequencer->held, (held_samples){ 0 });
	vector_push(&sequencer->held.items[index], (struct held_sample){ copy, cookie });
	if (block.id_offset)
		store_advances(sequencer, &pending, &block, copy);
}

static ALWAYS_INLINE struct pending start_reading(const struct header *header,
						  const struct ordered_record *record,
						  const struct deferred_chain *user)
{
	const size_t size = record_header_at(record->bytes, header->swap).size;
	const struct event *event =
		event_of_sample(&header->events, record->bytes, size, header->swap);
	struct pending pending = {
		.record = record,
		.size = size,
		.event = event,
		.tid = -1,
		.rest = cursor_over(record->bytes, size, header->swap),
		.user = user,
		.kept_at = NO_ID,
	};

	if (event && cursor_bytes(&pending.rest, event->sample.fixed_size) && event->sample.tid)
		pending.tid = (s32)load_u32(record->bytes + event->sample.tid + sizeof(u32),
					    header->swap);
	return pending;
}

/* A record that cannot be read is passed on all the same, and logged when it is decoded. */
static void add_sample(struct sequencer *sequencer, const struct ordered_record *record,
		       const struct deferred_chain *user)
{
	struct pending pending = start_reading(sequencer->header, record, user);
	const struct event *event = pending.event;
	const bool reads = event && event_samples(event, SAMPLE_READ);
	const struct read_block block =
		reads ? read_block_take(&pending.rest, event->attr.read_format)
		      : (struct read_block){ 0 };
	u64 cookie;

	if (event && !user && awaits_user_chain(&pending, &cookie)) {
		hold(sequencer, pending, block, cookie);
	} else if (reads && event->attr.read_format & READ_ID && !pending.rest.failed) {
		emit_counters(sequencer, &pending, &block);
	} else {
		make_room(sequencer, 1);
		emit(sequencer, &pending, event, 0);
	}
}

static void release(struct sequencer *sequencer, held_samples *held,
		    const struct deferred_chain *user)
{
	const struct deferred_chain none = { .addresses = cursor_over(NULL, 0, false) };

	vector_for_each(sample, held) {
		add_sample(sequencer, sample->record,
			   user && user->cookie == sample->cookie ? user : &none);
		free(sample->record);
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
		release(sequencer, &sequencer->held.items[*index], &user);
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
		release(sequencer, held, NULL);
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
