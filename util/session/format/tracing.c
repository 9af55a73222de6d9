#include "session/format/tracing.h"

#include "base/text.h"

#define SIGNATURE "\x17\x08\x44tracing"

/* What follows `label` on its line, or NULL. The caller frees it. */
static char *labelled(struct cursor text, const char *label)
{
	const u8 *found = memmem(text.at, cursor_left(&text), label, strlen(label));

	if (!found)
		return NULL;

	const u8 *start = found + strlen(label);
	const u8 *end = memchr(start, '\n', text.end - start) ?: text.end;
	return xstrndup((const char *)start, end - start);
}

static struct cursor take_text(struct cursor *section)
{
	return cursor_slice(section, cursor_u64(section));
}

/* The recorder states its own size of long, but a 32-bit one may run on a 64-bit kernel. */
static void read_page_header(struct tracing_data *data, struct cursor text)
{
	AUTO_FREE char *commit = labelled(text, " commit;");

	if (commit && strstr(commit, "size:8;"))
		data->long_size = sizeof(u64);
	else if (commit && strstr(commit, "size:4;"))
		data->long_size = sizeof(u32);
}

static void read_formats(struct tracing_data *data, struct cursor *section, const char *system)
{
	for_each_listed(section) {
		const struct cursor text = take_text(section);
		AUTO_FREE char *name = labelled(text, "name: ");
		AUTO_FREE char *id = labelled(text, "\nID: ");

		/* What is wrong with one format comes up when it is needed. */
		if (!name || !id)
			continue;
		int_map_at(&data->index_by_id, strtoull(id, NULL, 10), data->formats.count);
		vector_push(
			&data->formats,
			(struct trace_format){ system, xasprintf("%s:%s", system, name), text });
	}
}

void tracing_data_read(struct tracing_data *data, struct cursor *section)
{
	section->failed |= !string_starts_with(cursor_string(section), SIGNATURE);
	data->big_endian = cursor_u8(section);
	section->swap = data->swap = data->big_endian != (BYTE_ORDER == BIG_ENDIAN);
	data->long_size = cursor_u8(section) == sizeof(u32) ? sizeof(u32) : sizeof(u64);
	cursor_u32(section); /* page size */

	section->failed |= !string_equal(cursor_string(section), "header_page");
	read_page_header(data, take_text(section));
	section->failed |= !string_equal(cursor_string(section), "header_event");
	take_text(section);

	read_formats(data, section, "ftrace");
	for_each_listed(section)
		read_formats(data, section, cursor_string(section));
	cursor_bytes(section, cursor_u32(section)); /* kallsyms */
	data->strings = cursor_slice(section, cursor_u32(section));
}

void tracing_data_deinit(struct tracing_data *data)
{
	vector_for_each(format, &data->formats)
		free(format->name);
	vector_deinit(&data->formats);
	int_map_deinit(&data->index_by_id);
}

const struct trace_format *tracing_data_format(const struct tracing_data *data, u64 id)
{
	const u64 *index = int_map_find(&data->index_by_id, id);

	return index ? &data->formats.items[*index] : NULL;
}
