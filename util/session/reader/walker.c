#include "session/reader/walker.h"

#include "session/reader/framer.h"
#include "session/reader/inflater.h"
#include "session/reader/timeline.h"

struct walker {
	struct input *input;
	struct header *header;
	const struct sink *sink;
	struct block_store *blocks;
	struct pipeline *pipeline;
	struct input_counts counts;
	struct timeline timeline;

	struct framer framer;
	bool ended;

	/* The records inside compressed ones are a stream of their own. */
	struct inflater inflater;
	struct framer inflated_framer;
	struct block *inflated; /* the one being filled, or NULL */
};

static void walk_records(struct walker *walker, struct framer *framer, struct block *block);

static void submit_block(struct walker *walker, struct framer *framer, struct block *block)
{
	framer_leave(framer, block);
	if (block->spans.count)
		timeline_add_block(&walker->timeline, block);
	else
		block_destroy(walker->blocks, block);
}

static u64 sample_time(const struct header *header, const u8 *record, size_t size)
{
	const struct event_list *events = &header->events;
	const struct event *event = events->all.count && !events->time_offsets_differ
					    ? events->all.items[0]
					    : event_of_sample(events, record, size, header->swap);
	const size_t offset = event ? event->sample.time : 0;

	return offset && offset + sizeof(u64) <= size ? load_u64(record + offset, header->swap) : 0;
}

static ALWAYS_INLINE bool is_sample_of_size(const u8 *record, size_t size, bool swap)
{
	const struct record_header frame = record_header_at(record, swap);

	return frame.type == RECORD_SAMPLE && frame.size == size;
}

/*
 * Passes over samples of one size, with their times at one offset. With the size fixed, the
 * processor need not wait for each header to find the next. Returns how many there were.
 */
static ALWAYS_INLINE size_t pass_samples(const u8 *first, const u8 *end, size_t size,
					 size_t time_offset, bool swap, u64 *newest)
{
	const u8 *const last = end - size;
	u64 newest_here = *newest;
	size_t count = 0;

	for (const u8 *record = first; record <= last && is_sample_of_size(record, size, swap);
	     record += size, count++)
		newest_here = order_newer(newest_here, load_u64(record + time_offset, swap));
	*newest = newest_here;
	return count;
}

static void advance_counters(struct walker *walker, struct block *block, size_t at, size_t size)
{
	const struct header *header = walker->header;
	u8 *record = block->buffer + at;
	const struct event *event = event_of_sample(&header->events, record, size, header->swap);

	if (!event || !event->reads_counters)
		return;
	counters_advance(&walker->timeline.counters, event, record, size,
			 block_position(block, at));
	block->home_fd = -1; /* the file has the old values */
}

/* Walks a run of samples. Of most recordings, all it needs is the newest time. */
static void walk_samples(struct walker *walker, const struct framer *framer, struct block *block)
{
	const struct header *header = walker->header;
	const struct event_list *events = &header->events;
	const bool queues = walker->timeline.orders_samples;
	const bool advances = events->read_counters && walker->sink->samples;
	const bool one_by_one =
		queues || advances || !events->all.count || events->time_offsets_differ;
	const size_t time_offset = one_by_one ? 0 : events->all.items[0]->sample.time;
	const u8 *const buffer = block->buffer, *const end = buffer + block->end;
	const size_t start = block->walked;
	u64 *const seen = &walker->timeline.samples;
	const u8 *at = buffer + start;
	u64 newest = walker->timeline.order.newest, total = 0;

	while (end - at >= RECORD_HEADER_SIZE) {
		const struct record_header frame = record_header_at(at, header->swap);
		size_t count = 1;

		if (frame.type != RECORD_SAMPLE || frame.size < RECORD_HEADER_SIZE ||
		    frame.size > end - at || !framer_trusts(framer, at, frame.size))
			break;
		prefetch_ahead(at, frame.size);
		if (time_offset && time_offset + sizeof(u64) <= frame.size) {
			count = header->swap ? pass_samples(at, end, frame.size, time_offset, true,
							    &newest)
					     : pass_samples(at, end, frame.size, time_offset, false,
							    &newest);
		} else {
			const u64 time = sample_time(header, at, frame.size);

			newest = order_newer(newest, time);
			if (queues)
				timeline_add_sample(&walker->timeline,
						    block->buffer + (at - buffer), frame.size, time,
						    block_position(block, at - buffer));
			else if (advances)
				advance_counters(walker, block, at - buffer, frame.size);
		}
		at += count * frame.size;
		total += count;
	}

	block->walked = at - buffer;
	walker->timeline.order.newest = newest;
	if (!queues && walker->sink->samples)
		vector_push(&block->spans, (struct span){ start, block->walked, *seen,
							  walker->timeline.order.now });
	*seen += total;
}

static void finish_inflated_block(struct walker *walker)
{
	if (walker->inflated)
		submit_block(walker, &walker->inflated_framer, walker->inflated);
	walker->inflated = NULL;
}

static struct block *inflated_block_with_room(struct walker *walker, struct input_position position)
{
	if (walker->inflated && walker->inflated->end == BLOCK_BUFFER_SIZE)
		finish_inflated_block(walker);
	if (!walker->inflated) {
		walker->inflated = block_create(walker->blocks);
		walker->inflated->inflated = true;
		walker->inflated->position = position;
		framer_enter(&walker->inflated_framer, walker->inflated);
	}
	return walker->inflated;
}

static void walk_compressed(struct walker *walker, const struct record *record)
{
	struct inflater *inflater = &walker->inflater;

	if (inflater->failed)
		return;
	/* With a piece of its history missing, zstd would often go on, and make up records. */
	inflater->failed = walker->framer.skipped_data && inflater->bytes_in;
	walker->framer.skipped_data = false;
	for (inflater_feed(inflater, record); inflater->has_more;) {
		struct block *block = inflated_block_with_room(walker, record->position);

		inflater_fill(inflater, block);
		if (inflater->failed)
			break;
		if (walker->sink->round)
			block->position = record->position;
		walk_records(walker, &walker->inflated_framer, block);
	}
	if (inflater->failed)
		damage_add(&walker->input->damage, record->position, "%s",
			   inflater_fault(inflater));
}

static void count_losses(struct walker *walker, const struct record *record)
{
	struct event_list *events = &walker->header->events;
	struct cursor body = record->body;

	if (!record->event)
		return;

	struct event *event = events->all.items[record->event->index];
	if (record->header.type == RECORD_LOST) {
		event = event_by_id(events, cursor_u64(&body)) ?: event;
		event->lost_in_buffer += cursor_u64(&body);
	} else if (record->header.misc & MISC_LOST_BY_FILTER) {
		event->dropped_samples += cursor_u64(&body);
	} else {
		event->lost_samples += cursor_u64(&body);
		if (!record->time)
			events->has_final_losses = true;
	}
}

/* Samples that have passed were not known to have counters, and still hold their totals. */
static void ignore_late_counters(struct walker *walker, size_t known,
				 struct input_position position)
{
	const struct event_list *events = &walker->header->events;

	for (size_t i = known; walker->timeline.samples && i < events->all.count; i++) {
		if (events->all.items[i]->reads_counters)
			damage_add(
				&walker->input->damage, position,
				"an event is declared after samples; the counters that it reads are ignored");
		events->all.items[i]->reads_counters = false;
	}
}

static bool change_header(struct walker *walker, const struct record *record)
{
	/* Formats are of use only ahead of the samples, where input_open() has taken them. */
	if (record->header.type == RECORD_TRACING_DATA)
		return true;

	const size_t known = walker->header->events.all.count;

	pipeline_pause(walker->pipeline);
	if (walker->input->damage.count)
		header_recover_from_record(walker->header, record);

	const bool valid = header_add_record(walker->header, record, cursor_over(NULL, 0, false));
	ignore_late_counters(walker, known, record->position);
	pipeline_resume(walker->pipeline);
	timeline_follow_header(&walker->timeline);
	return valid;
}

/* The files of a directory run side by side, so a mark in one says nothing. */
static bool has_rounds(const struct walker *walker)
{
	return walker->input->streams.count == 1;
}

/* False if the record is malformed. */
static bool act_on(struct walker *walker, struct framer *framer, const struct record *record)
{
	const struct extent taken = walker->input->header_records;
	const bool in_header = record->position.stream == 0 &&
			       record->position.offset >= taken.start &&
			       record->position.offset < taken.end;

	if (!in_header || record->header.type == RECORD_TRACING_DATA)
		framer_skip(framer, record_payload_size(record));
	if (in_header)
		return true;
	if (header_takes_record(record->header.type))
		return record->position.stream == 0 && change_header(walker, record);
	if (!record_is_whole(record))
		return false;

	switch (record->header.type) {
	case RECORD_FINISHED_ROUND:
		if (has_rounds(walker))
			timeline_end_round(&walker->timeline);
		return true;
	case RECORD_COMPRESSED:
	case RECORD_COMPRESSED2:
		if (framer == &walker->inflated_framer)
			return false;
		walk_compressed(walker, record);
		return true;
	case RECORD_AUXTRACE:
		walker->counts.trace_bytes += record_payload_size(record);
		break;
	case RECORD_LOST:
	case RECORD_LOST_SAMPLES:
		count_losses(walker, record);
		break;
	case RECORD_MMAP2:
		walker->counts.map_timeouts += !!(record->header.misc & MISC_MAP_TIMEOUT);
		break;
	default:
		break;
	}
	if (!walker->sink->round)
		timeline_add_record(&walker->timeline, record);
	return true;
}

static void walk_records(struct walker *walker, struct framer *framer, struct block *block)
{
	const struct header *header = walker->header;

	for (struct record_header frame; framer_next(framer, block, &frame);) {
		if (frame.type == RECORD_SAMPLE) {
			walk_samples(walker, framer, block);
			continue;
		}

		struct record record =
			record_at(&header->events, block->buffer + block->walked, header->swap);
		record.position = block_position(block, block->walked);
		block->walked += frame.size;
		walker->timeline.order.now.position++;
		if (walker->sink->round && frame.type != RECORD_COMPRESSED &&
		    frame.type != RECORD_COMPRESSED2)
			timeline_add_record(&walker->timeline, &record);
		if (!record_type_name(frame.type)) {
			walker->counts.unknown_records++;
			continue;
		}

		walker->counts.records[frame.type]++;
		if (!act_on(walker, framer, &record))
			damage_add(&walker->input->damage, record.position,
				   "a record of type %s is malformed",
				   record_type_name(frame.type));
	}
}

/* An unfinished record is logged unless that is `explained`. */
static void stop_walking(struct walker *walker, struct input_position end, bool explained)
{
	framer_end(&walker->framer, end, explained);
	finish_inflated_block(walker);
	framer_end(&walker->inflated_framer, end, explained || walker->inflater.failed);
	inflater_deinit(&walker->inflater);
	walker->ended = true;
}

static void end_stream(struct walker *walker, struct input_position end, int read_error)
{
	const struct stream *stream = &walker->input->streams.items[end.stream];
	const bool shrank = stream->seekable && end.offset < stream->end;
	const char *fault = unpacker_fault(stream->unpacker);

	if (read_error)
		damage_add(&walker->input->damage, end, "reading failed: %s", strerror(read_error));
	else if (fault)
		damage_add(&walker->input->damage, end, "%s", fault);
	else if (shrank)
		damage_add(&walker->input->damage, end, "the file shrank while it was being read");

	stop_walking(walker, end, stream->cut_short || read_error || shrank || fault);
}

bool walker_walk(struct walker *walker, struct block *block, unsigned worker)
{
	walker->timeline.worker = worker;
	if (walker->ended) {
		block_destroy(walker->blocks, block); /* it was read ahead, past the end */
		return false;
	}

	const struct input_position end = block_position(block, block->end);
	const bool ends_stream = block->ends_stream;
	const int read_error = block->read_error;

	framer_enter(&walker->framer, block);
	walk_records(walker, &walker->framer, block);
	submit_block(walker, &walker->framer, block);
	/* Without times there is nothing to wait for. */
	if (walker->sink->round && !walker->timeline.order.now.timed && has_rounds(walker))
		timeline_end_round(&walker->timeline);
	if (ends_stream)
		end_stream(walker, end, read_error);
	else if (walker->sink->stop && *walker->sink->stop)
		stop_walking(walker, end, true);
	return !walker->ended;
}

void walker_append(struct walker *first, struct walker *later)
{
	for (u32 type = 0; type < RECORD_TYPE_END; type++)
		first->counts.records[type] += later->counts.records[type];
	first->counts.unknown_records += later->counts.unknown_records;
	first->counts.trace_bytes += later->counts.trace_bytes;
	first->counts.map_timeouts += later->counts.map_timeouts;
	timeline_append(&first->timeline, &later->timeline);
}

struct input_counts walker_finish(struct walker *first, unsigned worker)
{
	first->timeline.worker = worker;
	timeline_finish(&first->timeline);
	first->counts.records[RECORD_SAMPLE] = first->timeline.samples;
	return first->counts;
}

/* All but the timeline. */
static struct walker *walker_for(struct input *input, const struct sink *sink,
				 struct block_store *blocks, struct pipeline *pipeline)
{
	const struct framer framer = { &input->header, &input->damage, &input->streams };
	struct walker *walker = xmalloc(sizeof(*walker));

	*walker = (struct walker){
		.input = input,
		.header = &input->header,
		.sink = sink,
		.blocks = blocks,
		.pipeline = pipeline,
		.framer = framer,
		.inflated_framer = framer,
	};
	return walker;
}

struct walker *walker_create(struct input *input, const struct sink *sink,
			     struct block_store *blocks, struct pipeline *pipeline)
{
	struct walker *walker = walker_for(input, sink, blocks, pipeline);

	timeline_init(&walker->timeline, input, sink, pipeline);
	return walker;
}

struct walker *walker_create_later(const struct walker *first)
{
	struct walker *walker =
		walker_for(first->input, first->sink, first->blocks, first->pipeline);

	timeline_init_later(&walker->timeline, &first->timeline);
	return walker;
}

void walker_destroy(struct walker *walker)
{
	timeline_deinit(&walker->timeline);
	free(walker);
}
