#include "session/reader/counters.h"

static size_t within_limit(const struct read_block *block)
{
	return MIN(block->count, SAMPLE_BATCH);
}

static ALWAYS_INLINE struct read_block block_in(const struct event *event, const u8 *record,
						size_t size, bool swap)
{
	struct cursor rest = cursor_over(record, size, swap);

	cursor_bytes(&rest, event->sample.fixed_size);
	return read_block_take(&rest, event->attr.read_format);
}

struct read_block counters_of_record(const struct event *event, const u8 *record, size_t size,
				     bool swap)
{
	struct read_block block = block_in(event, record, size, swap);

	block.count = within_limit(&block);
	return block;
}

/* NULL if no event has the id. */
static struct counter *counter_for(struct counters *counters, u64 id, s32 tid)
{
	const u64 hash = hash_mix((u64)(u32)tid << 32, id);
	struct counter *known = counters->all.items;
	const u32 found = hash_index_find(&counters->index, hash, at,
					  known[at].id == id && known[at].tid == tid);

	if (found != NO_ID)
		return &known[found];
	if (!event_by_id(&counters->header->events, id))
		return NULL;
	hash_index_add(&counters->index, hash, counters->all.count);
	vector_push(&counters->all, (struct counter){ .id = id, .tid = tid });
	return &vector_last(&counters->all);
}

/* A value that is less than the last one is of a new thread, which has an old one's tid. */
static u64 advance(struct counters *counters, struct counter reading, bool is_order_lost,
		   struct input_position position)
{
	struct counter *counter = counter_for(counters, reading.id, reading.tid);

	if (!counter) {
		damage_add_sample(counters->damage, position, NULL, false);
		return 0;
	}

	const struct counter last = *counter;
	if (reading.value < last.value && (reading.time < last.time || is_order_lost)) {
		damage_add(counters->damage, position,
			   "a counter's readings are out of order; the greater stands for both");
		return 0;
	}
	*counter = reading;
	/* This sample would stand for all that were skipped. A new thread may well be younger. */
	if (reading.gaps != last.gaps && (last.value || !reading.tid))
		return 0;
	return reading.value >= last.value ? reading.value - last.value : reading.value;
}

void counters_advance(struct counters *counters, const struct event *event, u8 *record, size_t size,
		      struct input_position position)
{
	const bool swap = counters->header->swap;
	const struct read_block block = block_in(event, record, size, swap);

	if (!block.count)
		return;
	if (block.count > within_limit(&block))
		damage_add(counters->damage, position, "a sample reads too many counters");

	/* A group is inherited as a whole, so its leader speaks for it. */
	const s32 tid = event->attr.flags & ATTR_INHERIT ? sample_tid(event, record, swap) : 0;
	const u64 time = event->sample.time ? load_u64(record + event->sample.time, swap) : 0;
	const bool is_order_lost = !time && event->attr.flags & ATTR_WRITE_BACKWARD;
	const u64_vector *gaps = &counters->streams->items[position.stream].gaps;
	const u32 passed = partition_point(gaps->count, at, gaps->items[at] <= position.offset);

	for (size_t i = 0; i < within_limit(&block); i++) {
		const struct counter_value read = read_block_counter(&block, i);
		const struct counter reading = { read.id, tid, passed, read.value, time };

		read_block_overwrite(&block, i,
				     advance(counters, reading, is_order_lost, position));
	}
}

void counters_deinit(struct counters *counters)
{
	vector_deinit(&counters->all);
	hash_index_deinit(&counters->index);
}

/* False if they may not all fit. */
static bool add_members(const struct event_list *events, const struct sample *leader,
			struct sample_batch *samples)
{
	struct cursor bytes = leader->details->read;
	const struct read_block block = read_block_take(&bytes, leader->event->attr.read_format);
	const size_t count = within_limit(&block);

	if (samples->count + count > SAMPLE_BATCH)
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct counter_value moved = read_block_counter(&block, i);
		const struct event *event = moved.value ? event_by_id(events, moved.id) : NULL;

		if (!event)
			continue;

		struct sample *member = &samples->samples[samples->count++];
		*member = *leader;
		member->event = event;
		member->period = moved.value;
	}
	return true;
}

size_t counters_expand(const struct event_list *events, const struct sample_batch *leaders,
		       size_t first, struct sample_batch *samples)
{
	samples->sequence = leaders->sequence;
	samples->count = 0;
	for (; first < leaders->count && samples->count < SAMPLE_BATCH; first++) {
		const struct sample *leader = &leaders->samples[first];

		if (!leader->event->reads_counters)
			samples->samples[samples->count++] = *leader;
		else if (!add_members(events, leader, samples))
			break;
	}
	return first;
}
