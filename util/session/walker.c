#include "session/walker.h"

#include "session/framer.h"
#include "session/sequencer.h"

#include <zstd.h>

struct walker {
	struct input *input;
	struct header *header;
	const struct sink *sink;
	struct block_store *blocks;
	struct pipeline *pipeline;
	struct input_counts *counts;
	unsigned worker; /* whose turn it is */

	struct framer framer;
	u32 streams_ended;
	u64 bytes_read, bytes_total, bytes_inflated;

	/* The payloads of a stream's compressed records form one zstd frame, with records inside.
	 */
	ZSTD_DCtx *zstd;
	bool zstd_failed;
	struct framer inflated_framer;
	struct block *inflated;

	struct order order;
	struct sequencer *sequencer; /* NULL unless samples are put in order */
	ordered_batch_vector sequenced;
	VECTOR(struct ordered_record *) round; /* for a sink that takes every record */
};

static void walk_records(struct walker *walker, struct framer *framer, struct block *block);

static void submit_sequenced(struct walker *walker)
{
	vector_for_each(batch, &walker->sequenced)
		pipeline_submit(walker->pipeline, (struct job){ .ordered = *batch },
				walker->worker);
	walker->sequenced.count = 0;
}

static void take_effect(void *context, const struct ordered_record *const *queued, size_t count)
{
	struct walker *walker = context;
	const struct header *header = walker->header;
	struct record records[ORDER_GROUP];
	size_t changes = 0;

	for (size_t i = 0; i < count; i++) {
		if (walker->sink->round)
			vector_push(&walker->round, (struct ordered_record *)queued[i]);
		if (load_u32(queued[i]->bytes, header->swap) == RECORD_SAMPLE)
			continue;
		records[changes] = record_at(&header->events, queued[i]->bytes, header->swap);
		if (walker->sink->round && !record_is_whole(&records[changes]))
			continue;
		records[changes].when = queued[i]->when;
		records[changes++].position = queued[i]->position;
	}
	if (changes)
		walker->sink->records(walker->sink->context, records, changes);
}

static void sequence(void *context, const struct ordered_record *const *queued, size_t count)
{
	struct walker *walker = context;

	for (size_t i = 0; i < count; i++)
		sequencer_add(walker->sequencer, queued[i]);
	submit_sequenced(walker);
}

/* Samples follow in a second pass, since a sink may rely on the state of their whole batch. */
static void end_round(struct walker *walker)
{
	order_release(&walker->order, take_effect, walker);
	if (walker->sequencer)
		order_release(&walker->order, sequence, walker);
	if (walker->round.count)
		walker->sink->round(walker->sink->context, walker->round.items,
				    walker->round.count);
	walker->round.count = 0;
	order_end_round(&walker->order);
	pipeline_set_rounds_ended(walker->pipeline, walker->order.now.round);
}

/* A sample may be in the batch after its round's, so it waits for the next round to end as well. */
static void submit_block(struct walker *walker, struct framer *framer, struct block *block)
{
	framer_leave(framer, block);
	if (!block->spans.count) {
		block_destroy(walker->blocks, block);
		return;
	}

	const struct job job = { .rounds_needed = vector_last(&block->spans).point.round + 2,
				 .block = block };
	pipeline_submit(walker->pipeline, job, walker->worker);
}

static u64 sample_time(const struct header *header, const u8 *record, size_t size)
{
	const struct event *event = event_of_sample(&header->events, record, size, header->swap);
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

/* Walks a run of samples. All it needs of them is the newest time, unless they are put in order. */
static void walk_samples(struct walker *walker, const struct framer *framer, struct block *block)
{
	const struct header *header = walker->header;
	const struct event_list *events = &header->events;
	const bool queues = walker->sequencer || walker->sink->round;
	const bool one_by_one = queues || !events->all.count || events->time_offsets_differ;
	const size_t time_offset = one_by_one ? 0 : events->all.items[0]->sample.time;
	const u8 *const buffer = block->buffer, *const end = buffer + block->end;
	const size_t start = block->walked;
	u64 *const seen = &walker->counts->records[RECORD_SAMPLE];
	const u8 *at = buffer + start;
	u64 newest = walker->order.newest, total = 0;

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
				order_add(&walker->order, at, frame.size, time,
					  block_position(block, at - buffer));
		}
		at += count * frame.size;
		total += count;
	}

	block->walked = at - buffer;
	walker->order.newest = newest;
	if (!walker->sequencer && walker->sink->samples)
		vector_push(&block->spans,
			    (struct span){ start, block->walked, *seen, walker->order.now });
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
	if (walker->inflated && walker->inflated->end == BLOCK_HEADROOM + BLOCK_SIZE)
		finish_inflated_block(walker);
	if (!walker->inflated) {
		walker->inflated = block_create(walker->blocks);
		walker->inflated->inflated = true;
		walker->inflated->position = position;
		framer_enter(&walker->inflated_framer, walker->inflated);
	}
	return walker->inflated;
}

/* Returns false if the payload is no valid continuation of the frame. */
static bool inflate(struct walker *walker, struct cursor payload, struct input_position position)
{
	ZSTD_inBuffer in = { payload.at, cursor_left(&payload), 0 };

	walker->zstd = walker->zstd ?: ZSTD_createDCtx();
	if (!walker->zstd)
		out_of_memory();
	for (bool more = true; more;) {
		struct block *block = inflated_block_with_room(walker, position);
		ZSTD_outBuffer out = { block->buffer, BLOCK_HEADROOM + BLOCK_SIZE, block->end };

		if (ZSTD_isError(ZSTD_decompressStream(walker->zstd, &out, &in)))
			return false;
		walker->bytes_inflated += out.pos - block->end;
		block->end = out.pos;
		if (inflates_absurdly(walker->bytes_read, walker->bytes_inflated))
			return false;
		if (walker->sink->round)
			block->position = position;
		more = in.pos < in.size || out.pos == out.size;
		walk_records(walker, &walker->inflated_framer, block);
	}
	return true;
}

static void walk_compressed(struct walker *walker, const struct record *record)
{
	struct cursor payload = record->body;

	if (record->header.type == RECORD_COMPRESSED2)
		payload = cursor_slice(&payload, cursor_u64(&payload));
	if (walker->zstd_failed || (!payload.failed && inflate(walker, payload, record->position)))
		return;
	walker->zstd_failed = true;
	damage_add(&walker->input->damage, record->position,
		   "the compressed data is corrupt; it is one stream, so the rest of it is lost");
}

static void count_losses(struct walker *walker, const struct record *record)
{
	const struct event_list *events = &walker->header->events;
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
	}
}

/* Without a time on every kind of record, input order is all there is. */
static void update_timing(struct walker *walker)
{
	const struct event_list *events = &walker->header->events;

	walker->order.now.timed = !walker->sink->ignores_times && events->all.count &&
				  events->all.items[0]->attr.flags & ATTR_SAMPLE_ID_ALL;
}

static bool change_header(struct walker *walker, const struct record *record)
{
	/* Formats are of use only ahead of the samples, where input_open() has taken them. */
	if (record->header.type == RECORD_TRACING_DATA)
		return true;

	struct cursor body = record->body;

	pipeline_pause(walker->pipeline);
	if (walker->input->damage.count && record->header.type == RECORD_FEATURE &&
	    cursor_u64(&body) == FEATURE_EVENT_DESC)
		header_recover_events(walker->header, body);

	const bool valid = header_add_record(walker->header, record, cursor_over(NULL, 0, false));
	pipeline_resume(walker->pipeline);
	update_timing(walker);
	return valid;
}

static void queue(struct walker *walker, const struct record *record)
{
	order_add(&walker->order, record->body.at - RECORD_HEADER_SIZE, record->header.size,
		  record->time, record->position);
}

/* False if the record is malformed. */
static bool act_on(struct walker *walker, struct framer *framer, const struct record *record)
{
	const bool in_header =
		record->position.stream == 0 && record->position.offset < walker->input->header_end;

	if (!in_header || record->header.type == RECORD_TRACING_DATA)
		framer_skip(framer, record_payload_size(record));
	if (in_header)
		return true;
	if (header_takes_record(record->header.type))
		return change_header(walker, record);
	if (!record_is_whole(record))
		return false;

	switch (record->header.type) {
	case RECORD_FINISHED_ROUND:
		/* The files of a directory run side by side, so a mark in one says nothing. */
		if (walker->input->streams.count == 1)
			end_round(walker);
		return true;
	case RECORD_COMPRESSED:
	case RECORD_COMPRESSED2:
		if (framer == &walker->inflated_framer)
			return false;
		walk_compressed(walker, record);
		return true;
	case RECORD_AUXTRACE:
		walker->counts->trace_bytes += record_payload_size(record);
		break;
	case RECORD_LOST:
	case RECORD_LOST_SAMPLES:
		count_losses(walker, record);
		break;
	case RECORD_MMAP2:
		walker->counts->map_timeouts += !!(record->header.misc & MISC_MAP_TIMEOUT);
		break;
	default:
		break;
	}
	if (!walker->sink->round)
		queue(walker, record);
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
		walker->order.now.position++;
		if (walker->sink->round && frame.type != RECORD_COMPRESSED &&
		    frame.type != RECORD_COMPRESSED2)
			queue(walker, &record);
		if (!record_type_name(frame.type)) {
			walker->counts->unknown_records++;
			continue;
		}

		walker->counts->records[frame.type]++;
		if (!act_on(walker, framer, &record))
			damage_add(&walker->input->damage, record.position,
				   "a %s record is malformed", record_type_name(frame.type));
	}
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

	const bool explained = stream->cut_short || read_error || shrank || fault;
	framer_end(&walker->framer, end, explained);
	finish_inflated_block(walker);
	framer_end(&walker->inflated_framer, end, explained || walker->zstd_failed);
	if (walker->zstd)
		ZSTD_DCtx_reset(walker->zstd, ZSTD_reset_session_only);
	walker->zstd_failed = false;
	walker->streams_ended = end.stream + 1;
}

static void end_input(struct walker *walker)
{
	end_round(walker);
	end_round(walker);
	if (walker->sequencer) {
		sequencer_finish(walker->sequencer);
		submit_sequenced(walker);
	}
}

void walker_walk(struct walker *walker, struct block *block, unsigned worker)
{
	walker->worker = worker;
	if (!block) {
		end_input(walker);
		return;
	}
	if (block->position.stream < walker->streams_ended) {
		block_destroy(walker->blocks, block); /* it was read ahead, past a failure */
		return;
	}

	const struct input_position end = block_position(block, block->end);
	const bool ends_stream = block->ends_stream;
	const int read_error = block->read_error;

	walker->bytes_read += block->end - block->start;
	framer_enter(&walker->framer, block);
	walk_records(walker, &walker->framer, block);
	submit_block(walker, &walker->framer, block);
	/* Without times there is nothing to wait for. */
	if (walker->sink->round && !walker->order.now.timed)
		end_round(walker);
	if (ends_stream)
		end_stream(walker, end, read_error);
	if (walker->sink->progress)
		walker->sink->progress(walker->sink->context, walker->bytes_read,
				       walker->bytes_total);
}

struct walker *walker_create(struct input *input, const struct sink *sink,
			     struct block_store *blocks, struct pipeline *pipeline,
			     struct input_counts *counts)
{
	const struct framer framer = { .header = &input->header, .damage = &input->damage };
	struct walker *walker = xmalloc(sizeof(*walker));

	*walker = (struct walker){
		.input = input,
		.header = &input->header,
		.sink = sink,
		.blocks = blocks,
		.pipeline = pipeline,
		.counts = counts,
		.framer = framer,
		.inflated_framer = framer,
		.bytes_total = input_size(input),
	};
	if (sink->samples && (sink->ordered || sink->admits || sequencer_is_needed(&input->header)))
		walker->sequencer =
			sequencer_create(&input->header, &input->damage, sink, &walker->sequenced);
	update_timing(walker);
	return walker;
}

void walker_destroy(struct walker *walker)
{
	sequencer_destroy(walker->sequencer);
	vector_deinit(&walker->sequenced);
	vector_deinit(&walker->round);
	order_deinit(&walker->order);
	framer_deinit(&walker->framer);
	framer_deinit(&walker->inflated_framer);
	ZSTD_freeDCtx(walker->zstd);
	free(walker);
}
