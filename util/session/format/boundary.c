#include "session/format/boundary.h"

#include "session/format/sample.h"

/* Types that a later kernel or perf may add, and those of Android's simpleperf. */
#define FUTURE_TYPE_END 256
#define SIMPLEPERF_TYPE_START 32768

/* Stack copies can imitate a header or two, but not this many records in a row. */
#define CONVINCING_RUN 8

enum verdict {
	NO_RECORDS,
	RECORDS,
	UNDECIDED
};

bool boundary_is_plausible(struct record_header frame)
{
	const bool known_range = (frame.type && frame.type < FUTURE_TYPE_END) ||
				 frame.type - SIMPLEPERF_TYPE_START < FUTURE_TYPE_END;

	/* Taking a damaged record for one of these would skip any amount as its payload. */
	if (frame.type == RECORD_AUXTRACE || frame.type == RECORD_TRACING_DATA)
		return !frame.misc && frame.size >= RECORD_HEADER_SIZE;
	return known_range && frame.size >= RECORD_HEADER_SIZE;
}

static bool has_known_frame(struct record_header frame)
{
	const bool from_kernel = frame.type < RECORD_ATTR;

	/* perf leaves stale bytes in their `misc`. */
	if (frame.type == RECORD_COMPRESSED || frame.type == RECORD_COMPRESSED2)
		frame.misc = 0;
	return frame.size >= RECORD_HEADER_SIZE && record_type_name(frame.type) &&
	       (from_kernel ? frame.size % sizeof(u64) == 0
			    : !frame.misc || frame.type == RECORD_BUILD_ID) &&
	       (frame.misc & MISC_MODE_MASK) <= MODE_GUEST_USER &&
	       (frame.type != RECORD_FINISHED_ROUND || frame.size == RECORD_HEADER_SIZE);
}

static bool is_well_formed(const struct header *header, const u8 *bytes, struct record_header frame)
{
	if (frame.type != RECORD_SAMPLE) {
		const struct record record = record_at(&header->events, bytes, header->swap);

		return record_is_whole(&record);
	}

	const struct event *event =
		event_of_sample(&header->events, bytes, frame.size, header->swap);
	return event && (event->sample.has_details ? frame.size > event->sample.fixed_size
						   : frame.size == event->sample.fixed_size);
}

static enum verdict judge(const struct header *header, const u8 *start, const u8 *end,
			  bool ends_stream)
{
	const u8 *at = start;
	unsigned run = 0;

	for (; run < CONVINCING_RUN && end - at >= RECORD_HEADER_SIZE; run++) {
		const struct record_header frame = record_header_at(at, header->swap);

		if (!has_known_frame(frame))
			return NO_RECORDS;
		if (frame.size > end - at)
			break;
		if (!is_well_formed(header, at, frame))
			return NO_RECORDS;
		at += frame.size;
	}
	if (run == CONVINCING_RUN || (ends_stream && run && at == end))
		return RECORDS;
	if (!ends_stream && end - start <= RECORD_SIZE_LIMIT)
		return UNDECIDED;
	/* Large records, or a cut one, leave no room for a whole run. */
	return run > 1 ? RECORDS : NO_RECORDS;
}

bool boundary_find(const struct header *header, const u8 **at, const u8 *end, bool ends_stream)
{
	for (; *at < end; ++*at) {
		const enum verdict verdict = judge(header, *at, end, ends_stream);

		if (verdict != NO_RECORDS)
			return verdict == RECORDS;
	}
	return false;
}

static size_t fields_size(const struct header *header, const u8 *start, size_t size)
{
	if (load_u32(start, header->swap) == RECORD_SAMPLE) {
		const struct event *event =
			event_of_sample(&header->events, start, size, header->swap);

		return event ? sample_fields_size(event, start, size, header->swap) : size;
	}

	const struct record record = record_within(&header->events, start, size, header->swap);
	return record_fields_size(&record);
}

size_t boundary_true_size(const struct header *header, const u8 *start, size_t size, const u8 *end,
			  bool ends_stream)
{
	const u32 type = load_u32(start, header->swap);
	/* The recorder's own records hold all sorts of data, which may look like records. */
	const bool has_known_fields = type < RECORD_ATTR || type == RECORD_FINISHED_ROUND ||
				      type == RECORD_FINISHED_INIT || type == RECORD_COMPRESSED2;

	for (size_t at = roundup(fields_size(header, start, size), sizeof(u64)); at < size;
	     at += sizeof(u64))
		if (judge(header, start + at, start + size, true) == RECORDS ||
		    (has_known_fields && judge(header, start + at, end, ends_stream) == RECORDS))
			return at;
	return size;
}
