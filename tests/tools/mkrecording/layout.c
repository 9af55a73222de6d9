/* The containers: file, old file, pipe and directory. */
#include "recording.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MAGIC 0x32454c4946524550 /* "PERFILE2" */

void run_layout(struct recording *recording, struct line *line)
{
	if (recording->events.count || recording->streams.count)
		line_fail(line, "'layout' must come first");
	if (line_value(line, "file"))
		recording->layout = LAYOUT_FILE;
	if (line_value(line, "old"))
		recording->layout = LAYOUT_OLD;
	if (line_value(line, "pipe"))
		recording->layout = LAYOUT_PIPE;
	if (line_value(line, "directory"))
		recording->layout = LAYOUT_DIRECTORY;
	recording->big_endian |= line_value(line, "big_endian") != NULL;
	recording->old_magic |= line_value(line, "old_magic") != NULL;
	recording->narrow_bitmap |= line_value(line, "32bit") != NULL;
	recording->killed |= line_value(line, "killed") != NULL;
}

static bool has_feature(const struct recording *recording, unsigned bit)
{
	return recording->features[bit].present && !recording->features[bit].omitted &&
	       recording->layout != LAYOUT_OLD;
}

static void put_magic(struct bytes *out, const struct recording *recording, u64 header_size)
{
	if (recording->old_magic)
		text_add(&out->text, "PERFFILE");
	else
		put_u64(out, MAGIC);
	put_u64(out, header_size);
}

static void put_feature_record(struct bytes *out, unsigned bit, const struct bytes *section)
{
	put_record_header(out, RECORD_FEATURE, 0, 8 + section->text.count);
	put_u64(out, bit);
	put_bytes(out, section);
}

static void put_tracing_record(struct bytes *out, const struct bytes *section)
{
	put_record_header(out, RECORD_TRACING_DATA, 0, 8);
	put_u32(out, roundup(section->text.count, 8));
	put_u32(out, 0);
	const size_t start = out->text.count;
	put_bytes(out, section);
	put_padding(out, start, 8);
}

static void put_pipe(struct bytes *out, const struct recording *recording)
{
	put_magic(out, recording, 16);
	vector_for_each(event, &recording->events) {
		put_record_header(out, RECORD_ATTR, 0,
				  event->attr.text.count + event->ids.text.count);
		put_bytes(out, &event->attr);
		put_bytes(out, &event->ids);
	}
	for (unsigned bit = FEATURE_HOSTNAME; bit < FEATURE_COUNT; bit++)
		if (has_feature(recording, bit) && bit != FEATURE_BRANCH_STACK)
			put_feature_record(out, bit, &recording->features[bit].bytes);
	put_feature_record(out, FEATURE_END_MARK, &(struct bytes){ 0 });
	if (has_feature(recording, FEATURE_TRACING_DATA))
		put_tracing_record(out, &recording->features[FEATURE_TRACING_DATA].bytes);
	put_bytes(out, &recording->streams.items[0]);
}

static void put_feature_bitmap(struct bytes *out, const struct recording *recording)
{
	const unsigned width = recording->narrow_bitmap ? 32 : 64;
	for (unsigned first = 0; first < FEATURE_COUNT; first += width) {
		u64 word = 0;
		for (unsigned bit = 0; bit < width; bit++)
			word |= (u64)has_feature(recording, first + bit) << bit;
		put_integer(out, word, width / 8);
	}
}

static void put_feature_sections(struct bytes *out, const struct recording *recording)
{
	size_t entry = out->text.count;
	for (unsigned bit = 0; bit < FEATURE_COUNT; bit++)
		if (has_feature(recording, bit))
			text_repeat(&out->text, '\0', 16);
	for (unsigned bit = 0; bit < FEATURE_COUNT; bit++) {
		if (!has_feature(recording, bit))
			continue;
		set_integer(out, entry, out->text.count, 8);
		set_integer(out, entry + 8, recording->features[bit].bytes.text.count, 8);
		put_bytes(out, &recording->features[bit].bytes);
		entry += 16;
	}
}

static void put_extent(struct bytes *out, u64 offset, u64 size)
{
	put_u64(out, offset);
	put_u64(out, size);
}

/* The header, all ids, the attributes, the records and the features, in that order. */
static void put_file(struct bytes *out, const struct recording *recording)
{
	const struct bytes *data = &recording->streams.items[0];
	const size_t header_size = recording->layout == LAYOUT_OLD ? 72 : 104;
	const size_t entry_size = recording->events.items[0].attr.text.count + 16;
	const size_t attrs_size = entry_size * recording->events.count;
	size_t attrs = header_size;
	vector_for_each(event, &recording->events)
		attrs += event->ids.text.count;

	put_magic(out, recording, header_size);
	put_u64(out, entry_size);
	put_extent(out, attrs, attrs_size);
	put_extent(out, attrs + attrs_size, recording->killed ? 0 : data->text.count);
	put_extent(out, 0, 0);
	if (recording->layout != LAYOUT_OLD)
		put_feature_bitmap(out, recording);

	vector_for_each(event, &recording->events)
		put_bytes(out, &event->ids);
	size_t ids = header_size;
	vector_for_each(event, &recording->events) {
		put_bytes(out, &event->attr);
		put_extent(out, ids, event->ids.text.count);
		ids += event->ids.text.count;
	}
	put_bytes(out, data);
	if (!recording->killed)
		put_feature_sections(out, recording);
}

static bool write_file(const char *path, const struct bytes *bytes)
{
	CLEANUP(close_descriptor)
	const int fd = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644)
			    : dup(STDOUT_FILENO);
	return fd >= 0 && write_fully(fd, bytes->text.items, bytes->text.count);
}

static bool write_directory(const struct recording *recording, const char *path,
			    const struct bytes *first)
{
	errno = EINVAL;
	if (!path || mkdir(path, 0755) != 0)
		return false;
	for (size_t i = 0; i < recording->streams.count; i++) {
		AUTO_FREE char *name =
			i ? xasprintf("%s/data.%zu", path, i - 1) : xasprintf("%s/data", path);
		if (!write_file(name, i ? &recording->streams.items[i] : first))
			return false;
	}
	return true;
}

bool recording_write(struct recording *recording, const char *path)
{
	plain_stream(recording);
	if (recording->layout == LAYOUT_DIRECTORY &&
	    !recording->features[FEATURE_DIR_FORMAT].present)
		put_u64(feature_bytes(recording, FEATURE_DIR_FORMAT), 1);

	CLEANUP(bytes_deinit) struct bytes out = new_bytes(recording);
	if (recording->layout == LAYOUT_PIPE)
		put_pipe(&out, recording);
	else
		put_file(&out, recording);
	return recording->layout == LAYOUT_DIRECTORY ? write_directory(recording, path, &out)
						     : write_file(path, &out);
}

void recording_deinit(struct recording *recording)
{
	vector_for_each(event, &recording->events) {
		bytes_deinit(&event->attr);
		bytes_deinit(&event->ids);
	}
	vector_deinit(&recording->events);
	vector_for_each(stream, &recording->streams)
		bytes_deinit(stream);
	vector_deinit(&recording->streams);
	for (unsigned bit = 0; bit < FEATURE_COUNT; bit++)
		bytes_deinit(&recording->features[bit].bytes);
	bytes_deinit(&recording->compression.pending);
	ZSTD_freeCCtx(recording->compression.stream);
}
