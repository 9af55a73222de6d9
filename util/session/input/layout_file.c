/* A recording in file layout: a header, the events, the records, and then the features. */
#include "session/input/layout.h"

#include "session/format/boundary.h"

#define OLD_FILE_HEADER_SIZE 72
#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16
#define FEATURE_BITS 256

struct section {
	u64 offset, size;
};

struct file_reader {
	const struct stream *stream;
	u64 size;
	bool swap;
};

static struct section take_section(struct cursor *cursor)
{
	struct section section;

	section.offset = cursor_u64(cursor);
	section.size = cursor_u64(cursor);
	return section;
}

/* A cursor over the section, which is read into `buffer`; a failed one if the file lacks it. */
static struct cursor load_section(const struct file_reader *file, struct section section,
				  struct text *buffer)
{
	struct cursor missing = cursor_over(NULL, 0, file->swap);

	missing.failed = true;
	if (section.offset > file->size || section.size > file->size - section.offset)
		return missing;
	vector_reserve(buffer, section.size);
	if (stream_read(file->stream, buffer->items, section.size, section.offset) !=
	    (ssize_t)section.size)
		return missing;
	return cursor_over(buffer->items, section.size, file->swap);
}

static struct error *check_ids_can_be_found(const struct event_list *events)
{
	const struct event *first = events->all.items[0];

	vector_for_each(event, &events->all)
		if ((*event)->sample.id != first->sample.id ||
		    (*event != first && !first->sample.id))
			return error_new(
				"its events cannot be told apart: they have no common id field");
	return NULL;
}

static struct error *read_events(const struct file_reader *file, u64 entry_size,
				 struct section section, struct event_list *events)
{
	CLEANUP(text_deinit) struct text table_bytes = { 0 }, id_bytes = { 0 };
	struct cursor table = load_section(file, section, &table_bytes);
	u64 ids_size = 0;

	if (table.failed || entry_size <= SECTION_SIZE || section.size < entry_size)
		return error_new("the list of events at offset %" PRIu64 " is cut off or damaged",
				 section.offset);
	if (section.size / entry_size > EVENT_LIMIT)
		return error_new("it has more than %d events", EVENT_LIMIT);

	while (cursor_left(&table) >= entry_size) {
		const u64 offset = section.offset + section.size - cursor_left(&table);
		struct event *event =
			event_list_add(events, cursor_slice(&table, entry_size - SECTION_SIZE));
		const struct cursor ids = load_section(file, take_section(&table), &id_bytes);

		ids_size += cursor_left(&ids);
		if (!event || ids.failed || ids_size > file->size)
			return error_new("the event at offset %" PRIu64 " is damaged", offset);
		event_list_add_ids(events, event, ids);
	}
	return check_ids_can_be_found(events);
}

/* The words are the recorder's `long`, whose size shows in where the host name's bit is. */
static void take_feature_bits(struct cursor *cursor, bool bits[FEATURE_BITS])
{
	const bool fits_64 = load_u64(cursor->at, cursor->swap) & BIT(FEATURE_HOSTNAME);
	const bool fits_32 = load_u32(cursor->at, cursor->swap) & BIT(FEATURE_HOSTNAME);
	const unsigned word_bits = fits_32 && !fits_64 ? 32 : 64;

	for (unsigned base = 0; base < FEATURE_BITS; base += word_bits) {
		const u64 word = word_bits == 64 ? cursor_u64(cursor) : cursor_u32(cursor);

		for (unsigned bit = 0; bit < word_bits; bit++)
			bits[base + bit] = word & BIT(bit);
	}
}

static struct cursor load_feature(const struct file_reader *file, const struct header *header,
				  const bool bits[FEATURE_BITS], unsigned feature, u64 *offset,
				  struct text *buffer)
{
	struct section entry = { header->data_offset + header->data_size, SECTION_SIZE };

	for (unsigned earlier = 0; earlier < feature; earlier++)
		entry.offset += bits[earlier] ? SECTION_SIZE : 0;

	struct cursor cursor = load_section(file, entry, buffer);
	const struct section section = take_section(&cursor);
	*offset = section.offset;
	return cursor.failed ? cursor : load_section(file, section, buffer);
}

/* The description of the events repeats the list at the start of the file. */
static bool recover_events(const struct file_reader *file, const bool bits[FEATURE_BITS],
			   struct header *header)
{
	CLEANUP(text_deinit) struct text bytes = { 0 };
	u64 offset;

	event_list_deinit(&header->events);
	header->events = (struct event_list){ 0 };
	if (bits[FEATURE_EVENT_DESC])
		header_recover_events(header, load_feature(file, header, bits, FEATURE_EVENT_DESC,
							   &offset, &bytes));
	return header->has_recovered_events;
}

/* A list that has lost its end looks sound, and would give the samples to the wrong events. */
static void complete_events(struct header *header, struct cursor description, u64 offset,
			    struct damage_log *damage)
{
	const size_t listed = header->events.all.count;

	header_recover_events(header, description);
	if (header->events.all.count > listed)
		damage_add(
			damage, (struct input_position){ .offset = offset },
			"the list of events lacks some that are described here; they were added");
}

static void read_features(const struct file_reader *file, const bool bits[FEATURE_BITS],
			  struct header *header, struct damage_log *damage)
{
	CLEANUP(text_deinit) struct text bytes = { 0 };

	for (unsigned feature = 0; feature < FEATURE_BITS; feature++) {
		if (!bits[feature])
			continue;

		u64 offset;
		const struct cursor cursor =
			load_feature(file, header, bits, feature, &offset, &bytes);
		if (feature < FEATURE_END)
			header->features[feature].offset = offset;
		if (feature == FEATURE_EVENT_DESC)
			complete_events(header, cursor, offset, damage);
		if (cursor.failed)
			header->has_lost_features = true;
		else if (!header_add_feature(header, feature, cursor))
			damage_add(damage, (struct input_position){ .offset = offset },
				   "feature section %u is malformed", feature);
	}
	if (header->has_lost_features)
		damage_add(
			damage, (struct input_position){ .offset = file->size },
			"the file ends inside the description that follows its records; no sample is lost");
}

/* Whether there are still records where the features should start. */
static bool records_go_on(const struct file_reader *file, const struct header *header, u64 offset)
{
	CLEANUP(text_deinit) struct text bytes = { 0 };
	struct cursor rest = load_section(file, (struct section){ offset, SECTION_SIZE }, &bytes);
	const struct section first = take_section(&rest);

	if (rest.failed ||
	    (first.offset > offset && first.offset - offset <= 2 * FEATURE_BITS * SECTION_SIZE))
		return false;

	const u64 size = MIN(file->size - offset, 4 * RECORD_SIZE_LIMIT);
	rest = load_section(file, (struct section){ offset, size }, &bytes);
	return boundary_find(header, &rest.at, rest.end, offset + size == file->size);
}

/* Sets the stream's range. False if the file ends before the features that follow the records. */
static bool find_records(struct stream *stream, const struct file_reader *file,
			 const struct header *header, struct damage_log *damage)
{
	const u64 file_size = file->size;
	const struct input_position end = { .offset = file_size };

	stream->start = MIN(header->data_offset, file_size);
	if (header->data_size && header->data_size <= file_size - stream->start) {
		stream->end = stream->start + header->data_size;
		if (!records_go_on(file, header, stream->end))
			return true;
		damage_add(
			damage, (struct input_position){ .offset = stream->end },
			"the records go on past where the header ends them, so the event names and build ids are missing");
		stream->end = file_size;
		return false;
	}

	stream->end = file_size;
	stream->cut_short = true;
	if (header->data_size)
		damage_add(
			damage, end,
			"the file is cut short: its last %" PRIu64
			" bytes of records are missing, and the event names and build ids after them",
			header->data_size - (file_size - stream->start));
	else
		damage_add(
			damage, end,
			"the recorder was killed or is still running, so the last samples, the event names and the build ids are missing");
	return false;
}

/* Old versions of simpleperf put the formats in a record, ahead of the samples. */
static void find_formats_among_records(const struct file_reader *file, struct header *header)
{
	CLEANUP(text_deinit) struct text bytes = { 0 };

	for (struct section at = { file->stream->start, RECORD_HEADER_SIZE };;) {
		const struct cursor start = load_section(file, at, &bytes);
		const struct record_header frame = start.failed
							   ? (struct record_header){ 0 }
							   : record_header_at(start.at, file->swap);

		if (frame.size < RECORD_HEADER_SIZE || frame.type == RECORD_SAMPLE)
			return;
		if (frame.type == RECORD_TRACING_DATA) {
			struct cursor body = load_section(
				file, (struct section){ at.offset + at.size, frame.size - at.size },
				&bytes);

			header->features[FEATURE_TRACING_DATA].offset = at.offset;
			header_add_feature(header, FEATURE_TRACING_DATA,
					   cursor_slice(&body, cursor_u32(&body)));
			return;
		}
		at.offset += frame.size;
	}
}

static bool lacks_formats(const struct header *header)
{
	vector_for_each(event, &header->events.all)
		if ((*event)->attr.type == EVENT_TRACEPOINT)
			return !header->features[FEATURE_TRACING_DATA].present;
	return false;
}

struct error *layout_read_file(struct stream *stream, struct header *header,
			       struct damage_log *damage)
{
	const struct file_reader file = { stream, stream->end, layout_is_swapped(stream) };
	const u64 size = load_u64(stream->peeked.items + sizeof(u64), file.swap);
	bool feature_bits[FEATURE_BITS] = { false };

	if (size != OLD_FILE_HEADER_SIZE && size < FILE_HEADER_SIZE)
		return error_new("its header is damaged: it claims %" PRIu64 " bytes at offset 8",
				 size);
	if (!stream_peek(stream, MIN(size, FILE_HEADER_SIZE)))
		return error_new("it ends at offset %zu, inside its header", stream->peeked.count);

	struct cursor cursor = cursor_over(stream->peeked.items, stream->peeked.count, file.swap);
	cursor_bytes(&cursor, PIPE_HEADER_SIZE);
	const u64 attr_entry_size = cursor_u64(&cursor);
	const struct section attrs = take_section(&cursor);
	const struct section data = take_section(&cursor);
	take_section(&cursor); /* event types, which are obsolete */
	if (size >= FILE_HEADER_SIZE)
		take_feature_bits(&cursor, feature_bits);

	header->swap = file.swap;
	header->has_old_magic = layout_has_old_magic(stream);
	header->data_offset = data.offset;
	header->data_size = data.size;

	struct error *error = read_events(&file, attr_entry_size, attrs, &header->events);
	if (error && !recover_events(&file, feature_bits, header))
		return error;
	if (error) {
		damage_add(damage,
			   (struct input_position){ .offset = MIN(attrs.offset, file.size) },
			   "%s; the copy at the end of the file was used", error->message);
		error_destroy(error);
	}
	TRY(check_ids_can_be_found(&header->events));
	header->has_lost_features = !find_records(stream, &file, header, damage);
	if (!header->has_lost_features)
		read_features(&file, feature_bits, header, damage);
	if (lacks_formats(header))
		find_formats_among_records(&file, header);
	if (lacks_formats(header) && header->has_lost_features)
		damage_add(
			damage, (struct input_position){ .offset = file.size },
			"the formats of its tracepoints are missing, so their text and fields cannot be shown");
	return NULL;
}
