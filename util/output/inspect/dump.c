#include "output/inspect/dump.h"

#include "base/escape.h"
#include "machine/locator.h"
#include "output/inspect/dump_text.h"

#include <stdalign.h>

/* The text of so many bytes of records stays in a core's cache until it is written. */
#define PIECE_BYTES (32 * KiB)
#define BYTES_PER_LINE 16
#define HEX_COLUMN 9
#define TEXT_COLUMN (HEX_COLUMN + 3 * BYTES_PER_LINE + 2)
#define LINE_SIZE (TEXT_COLUMN + BYTES_PER_LINE + 1)

typedef u8 line_of_bytes __attribute__((vector_size(BYTES_PER_LINE)));

struct dumper {
	alignas(64) struct locator *locator; /* a cache line each */
	struct sample_counts samples;
};

struct dump {
	struct writer *writer;
	struct input *input;
	struct machine *machine;
	unsigned workers;
	char hex_of[256][4]; /* such as " 2a " */
	struct pool stream_names;
	string_vector name_of_stream;

	struct ordered_record *const *records;
	VECTOR(size_t) piece_starts; /* and the end of the last */
	u64 fields;		     /* SAMPLE_* of any event */
	bool has_trailers;
	s64 first_attr; /* the offset of a pipe's first ATTR record, or -1 */
	struct dumper dumpers[WORKER_LIMIT];
};

static ALWAYS_INLINE void add_hex_line(const struct dump *dump, struct text *out, const u8 *bytes,
				       size_t offset, size_t count)
{
	static const char margin[] = ".  0000: ";
	char *line = vector_extend(out, LINE_SIZE);
	line_of_bytes characters = { 0 };

	memcpy(line, margin, sizeof(margin));
	memcpy(line + 3, dump->hex_of[offset >> 8] + 1, 2);
	memcpy(line + 5, dump->hex_of[(u8)offset] + 1, 2);
	memset(line + HEX_COLUMN, ' ', TEXT_COLUMN - HEX_COLUMN);
#pragma GCC unroll 16
	for (size_t i = 0; i < count; i++)
		memcpy(line + HEX_COLUMN + 3 * i, dump->hex_of[bytes[offset + i]], 4);

	memcpy(&characters, bytes + offset, count);
	const line_of_bytes printable = (line_of_bytes)(characters - ' ' <= '~' - ' ');
	characters = (characters & printable) | ('.' & ~printable);
	memcpy(line + TEXT_COLUMN, &characters, sizeof(characters));

	char *end = line + TEXT_COLUMN + count;
	while (end[-1] == ' ')
		end--;
	*end = '\n';
	out->count = end + 1 - out->items;
}

static void add_bytes(const struct dump *dump, struct text *out, const u8 *bytes, size_t size)
{
	size_t offset = 0;

	text_add(out, ".\n. ... raw event: size ");
	text_add_decimal(out, size, 1);
	text_add(out, " bytes\n");
	for (; offset + BYTES_PER_LINE <= size; offset += BYTES_PER_LINE)
		add_hex_line(dump, out, bytes, offset, BYTES_PER_LINE);
	if (offset < size)
		add_hex_line(dump, out, bytes, offset, size - offset);
	text_add_char(out, '\n');
}

static void add_place(struct text *out, const struct record *record, const char *stream)
{
	text_add_prefixed_hex(out, record->position.offset, 1);
	text_add(out, stream);
	text_add(out, " [");
	text_add_prefixed_hex(out, record->header.size, 1);
	text_add(out, "]: ");
}

static void add_title(const struct dump *dump, struct text *out, const struct record *record)
{
	const bool has_trailer =
		dump->has_trailers && (s64)record->position.offset > dump->first_attr;

	if (!has_trailer && record->header.type != RECORD_SAMPLE) {
		text_add(out, "-1 -1 ");
	} else {
		if (dump->fields & SAMPLE_CPU) {
			text_add_decimal(
				out, record->header.type < RECORD_ATTR ? (u32)record->cpu : 0, 1);
			text_add_char(out, ' ');
		}
		if (dump->fields & SAMPLE_TIME) {
			text_add_decimal(out, record->time, 1);
			text_add_char(out, ' ');
		}
	}
	add_place(out, record, "");
	text_add(out, "PERF_RECORD_");
	text_add(out, record_type_name(record->header.type) ?: "UNKNOWN");
}

static void add_whereabouts(struct text *out, struct locator *locator, const struct sample *sample)
{
	const struct task *task = locator_task(locator, sample);
	const struct mapping *mapping =
		locator_mapping(locator, task_maps(task, sample->mode), sample->ip);

	text_add(out, " ... thread: ");
	if (task->name) {
		text_add_escaped(out, task->name);
	} else {
		text_add_char(out, ':');
		text_add_signed(out, sample->tid);
	}
	text_add_char(out, ':');
	text_add_signed(out, sample->tid);
	text_add(out, "\n ...... dso: ");
	if (mapping)
		text_add_escaped(out, mapping->dso->path);
	else
		text_add(out, sample->mode == MODE_HYPERVISOR ? "[hypervisor]" : "<not found>");
	text_add_char(out, '\n');
}

static void add_sample(struct dump *dump, struct dumper *dumper, struct text *out,
		       struct record *record, u8 *bytes)
{
	const struct header *header = &dump->input->header;
	const size_t size = record->header.size;
	const struct event *event = event_of_sample(&header->events, bytes, size, header->swap);
	struct sample_details details;
	struct sample sample;

	if (!event ||
	    !sample_decode(event, event->sample, bytes, size, header->swap, &sample, &details)) {
		damage_add_sample(&dump->input->damage, record->position, event, false);
		add_title(dump, out, record);
		text_add(out, ": malformed\n");
		return;
	}

	sample.when = record->when;
	record->time = sample.time;
	record->cpu = sample.cpu;
	add_title(dump, out, record);
	text_add_sample_body(out, header, &sample, bytes);
	dumper->locator = dumper->locator ?: locator_create(dump->machine);
	add_whereabouts(out, dumper->locator, &sample);
	sample_counts_add(&dumper->samples, event->index, 1);
}

static void add_record(struct dump *dump, struct dumper *dumper, struct text *out,
		       struct ordered_record *stored)
{
	const struct header *header = &dump->input->header;
	struct record record = record_at(&header->events, stored->bytes, header->swap);

	record.when = stored->when;
	record.position = stored->position;
	text_add_char(out, '\n');
	add_place(out, &record, dump->name_of_stream.items[record.position.stream]);
	text_add(out, "event: ");
	text_add_decimal(out, record.header.type, 1);
	text_add_char(out, '\n');
	add_bytes(dump, out, stored->bytes, record.header.size);
	if (record.header.type == RECORD_SAMPLE) {
		add_sample(dump, dumper, out, &record, stored->bytes);
	} else {
		add_title(dump, out, &record);
		text_add_record_body(out, header, &record);
	}
}

static void add_piece(void *context, size_t piece, unsigned worker, struct text *out)
{
	struct dump *dump = context;
	const size_t *start = &dump->piece_starts.items[piece];

	for (size_t i = start[0]; i < start[1]; i++)
		add_record(dump, &dump->dumpers[worker], out, dump->records[i]);
}

void dump_add(struct dump *dump, struct ordered_record *const *records, size_t count)
{
	const struct header *header = &dump->input->header;
	size_t bytes = PIECE_BYTES;

	dump->has_trailers = header_has_flags(header, ATTR_SAMPLE_ID_ALL);
	vector_for_each(event, &header->events.all)
		dump->fields |= (*event)->attr.sample_type;

	dump->records = records;
	dump->piece_starts.count = 0;
	for (size_t i = 0; i < count; i++) {
		const struct record_header own = record_header_at(records[i]->bytes, header->swap);

		if (own.type == RECORD_ATTR && header->is_pipe && dump->first_attr < 0)
			dump->first_attr = (s64)records[i]->position.offset;
		if (bytes >= PIECE_BYTES) {
			vector_push(&dump->piece_starts, i);
			bytes = 0;
		}
		bytes += own.size;
	}
	vector_push(&dump->piece_starts, count);
	writer_add_pieces(dump->writer, dump->workers, dump->piece_starts.count - 1, add_piece,
			  dump);
}

struct dump *dump_create(struct writer *writer, struct input *input, struct machine *machine,
			 unsigned workers)
{
	static const char digits[] = "0123456789abcdef";
	struct dump *dump = aligned_alloc(alignof(struct dump), sizeof(*dump));

	if (!dump)
		out_of_memory();
	*dump = (struct dump){ writer, input, machine, .workers = workers, .first_attr = -1 };
	for (unsigned byte = 0; byte < ARRAY_SIZE(dump->hex_of); byte++)
		memcpy(dump->hex_of[byte],
		       (char[]){ ' ', digits[byte >> 4], digits[byte & 15], ' ' }, 4);
	vector_for_each(stream, &input->streams) {
		CLEANUP(text_deinit) struct text name = { 0 };

		text_add_char(&name, '@');
		text_add_escaped(&name, stream->seekable ? stream->name : "pipe");
		vector_push(&dump->name_of_stream,
			    pool_intern(&dump->stream_names, text_string(&name)));
	}
	return dump;
}

void dump_destroy(struct dump *dump, struct sample_counts *samples)
{
	for (struct dumper *at = dump->dumpers; at < dump->dumpers + dump->workers; at++) {
		sample_counts_take(samples, &at->samples);
		if (at->locator)
			locator_destroy(at->locator);
	}
	pool_deinit(&dump->stream_names);
	vector_deinit(&dump->name_of_stream);
	vector_deinit(&dump->piece_starts);
	free(dump);
}
