#include "session/reader/timeline.h"

#define WORTH_TRIMMING KiB

/* Without a time on every kind of record, input order is all there is. */
static void check_times(struct timeline *timeline)
{
	const struct event_list *events = &timeline->header->events;

	timeline->order.now.timed = !timeline->sink->ignores_times && events->all.count &&
				    events->all.items[0]->attr.flags & ATTR_SAMPLE_ID_ALL;
}

void timeline_follow_header(struct timeline *timeline)
{
	const struct sink *sink = timeline->sink;

	if (!timeline->sequencer && !timeline->samples && sink->samples &&
	    (sink->ordered || sink->admits || sequencer_is_needed(timeline->header)))
		timeline->sequencer = sequencer_create(timeline->header, &timeline->counters, sink,
						       &timeline->sequenced);
	timeline->orders_samples = timeline->sequencer || sink->round;
	check_times(timeline);
}

void timeline_init(struct timeline *timeline, struct input *input, const struct sink *sink,
		   struct pipeline *pipeline)
{
	*timeline = (struct timeline){ &input->header, sink, pipeline,
				       .counters = { &input->header, &input->damage,
						     &input->streams } };
	timeline_follow_header(timeline);
}

void timeline_init_later(struct timeline *timeline, const struct timeline *first)
{
	*timeline = (struct timeline){
		first->header,
		first->sink,
		first->pipeline,
		.orders_samples = first->orders_samples,
		.counters = { first->header, first->counters.damage, first->counters.streams },
		.is_later = true,
	};
	check_times(timeline);
}

void timeline_append(struct timeline *first, struct timeline *later)
{
	vector_for_each(block, &later->waiting) {
		vector_for_each(span, &(*block)->spans) {
			span->samples_before += first->samples;
			span->point.position += first->order.now.position;
		}
	}
	first->samples += later->samples;
	order_append(&first->order, &later->order);
}

void timeline_deinit(struct timeline *timeline)
{
	sequencer_destroy(timeline->sequencer);
	late_listing_deinit(&timeline->late_listing);
	counters_deinit(&timeline->counters);
	vector_deinit(&timeline->sequenced);
	vector_deinit(&timeline->round);
	vector_deinit(&timeline->waiting);
	order_deinit(&timeline->order);
}

/* A dump keeps perf's order. */
static u64 time_of(struct timeline *timeline, const struct record *record)
{
	if (likely(record->time) || !timeline->samples || timeline->sink->round)
		return record->time;
	return late_listing_time(&timeline->late_listing, timeline->header, &timeline->order,
				 record);
}

void timeline_add_record(struct timeline *timeline, const struct record *record)
{
	if (timeline->sink->records || timeline->orders_samples)
		order_add(&timeline->order, record->body.at - RECORD_HEADER_SIZE,
			  record->header.size, time_of(timeline, record), record->position);
}

static size_t drop_unwanted_stack(const struct timeline *timeline, u8 *record, size_t size)
{
	const struct sink *sink = timeline->sink;
	const struct event *event = event_of_sample(&timeline->header->events, record, size, false);
	struct sample_details details;
	struct sample sample;

	if (!event || !event_has_fields(event, SAMPLE_STACK_USER) ||
	    !sample_decode(event, event->sample, record, size, false, &sample, &details) ||
	    sink->wants_stack_copy(sink->context, &sample))
		return size;
	return sample_drop_stack_copy(record, size, &details);
}

void timeline_add_sample(struct timeline *timeline, u8 *record, size_t size, u64 time,
			 struct input_position position)
{
	/* A record of the other byte order can be decoded only once. */
	if (size > WORTH_TRIMMING && timeline->sink->wants_stack_copy && !timeline->header->swap)
		size = drop_unwanted_stack(timeline, record, size);
	order_add(&timeline->order, record, size, time, position);
}

void timeline_add_block(struct timeline *timeline, struct block *block)
{
	/* A sample may be in the batch after its round's, so the next round must end as well. */
	const u32 rounds = timeline->sink->records ? vector_last(&block->spans).point.round + 2 : 0;

	if (rounds && timeline->is_later)
		vector_push(&timeline->waiting, block);
	pipeline_submit(timeline->pipeline, (struct job){ .rounds_needed = rounds, .block = block },
			timeline->worker);
}

static void submit_sequenced(struct timeline *timeline)
{
	vector_for_each(batch, &timeline->sequenced)
		pipeline_submit(timeline->pipeline, (struct job){ .ordered = *batch },
				timeline->worker);
	timeline->sequenced.count = 0;
}

static void take_effect(void *context, struct ordered_record *const *queued, size_t count)
{
	struct timeline *timeline = context;
	const struct header *header = timeline->header;
	struct record records[ORDER_GROUP];
	size_t changes = 0;

	for (size_t i = 0; i < count; i++) {
		if (timeline->sink->round)
			vector_push(&timeline->round, queued[i]);
		if (load_u32(queued[i]->bytes, header->swap) == RECORD_SAMPLE)
			continue;
		records[changes] = record_at(&header->events, queued[i]->bytes, header->swap);
		if (timeline->sink->round && !record_is_whole(&records[changes]))
			continue;
		records[changes].when = queued[i]->when;
		records[changes++].position = queued[i]->position;
	}
	if (changes && timeline->sink->records)
		timeline->sink->records(timeline->sink->context, records, changes);
}

static void sequence(void *context, struct ordered_record *const *queued, size_t count)
{
	struct timeline *timeline = context;

	for (size_t i = 0; i < count; i++)
		sequencer_add(timeline->sequencer, queued[i]);
	submit_sequenced(timeline);
}

/* Samples follow in a second pass, since a sink may rely on the state of their whole batch. */
void timeline_end_round(struct timeline *timeline)
{
	order_release(&timeline->order, take_effect, timeline);
	if (timeline->sequencer)
		order_release(&timeline->order, sequence, timeline);
	if (timeline->round.count)
		timeline->sink->round(timeline->sink->context, timeline->round.items,
				      timeline->round.count);
	timeline->round.count = 0;
	order_end_round(&timeline->order);
	pipeline_set_rounds_ended(timeline->pipeline, timeline->order.now.round);
}

void timeline_finish(struct timeline *timeline)
{
	timeline_end_round(timeline);
	timeline_end_round(timeline);
	if (timeline->sequencer) {
		sequencer_finish(timeline->sequencer);
		submit_sequenced(timeline);
	}
}
