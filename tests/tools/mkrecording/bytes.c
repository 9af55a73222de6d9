#include "bytes.h"

#include "base/file.h"

#include <ctype.h>
#include <fcntl.h>

void bytes_deinit(struct bytes *bytes)
{
	text_deinit(&bytes->text);
}

void set_integer(struct bytes *out, size_t offset, u64 value, size_t width)
{
	for (size_t i = 0; i < width; i++, value >>= 8)
		out->text.items[offset + (out->big_endian ? width - 1 - i : i)] = (char)value;
}

void put_integer(struct bytes *out, u64 value, size_t width)
{
	vector_extend(&out->text, width);
	set_integer(out, out->text.count - width, value, width);
}

void put_bytes(struct bytes *out, const struct bytes *source)
{
	text_append(&out->text, source->text.items, source->text.count);
}

void put_padding(struct bytes *out, size_t start, size_t alignment)
{
	while ((out->text.count - start) % alignment)
		put_u8(out, 0);
}

static void put_terminated(struct bytes *out, struct line *line, const char *string, size_t unit)
{
	const size_t start = out->text.count;
	line_expand(line, string ? string : "", &out->text);
	put_u8(out, 0);
	put_padding(out, start, unit);
}

void put_name(struct bytes *out, struct line *line, const char *string)
{
	put_terminated(out, line, string, 8);
}

void put_counted_string(struct bytes *out, struct line *line, const char *string)
{
	put_u32(out, 0);
	const size_t start = out->text.count;
	put_terminated(out, line, string, 64);
	set_integer(out, start - 4, out->text.count - start, 4);
}

size_t put_hex(struct bytes *out, struct line *line, const char *digits)
{
	size_t count = 0;
	for (; *digits; digits += 2, count++) {
		if (!isxdigit(digits[0]) || !isxdigit(digits[1]))
			line_fail(line, "'%s' is not pairs of hex digits", digits);
		const char pair[] = { digits[0], digits[1], '\0' };
		put_u8(out, strtoul(pair, NULL, 16));
	}
	return count;
}

static void put_file(struct bytes *out, const struct line *line, const char *path)
{
	CLEANUP(close_descriptor) const int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 || !read_rest(fd, &out->text))
		line_fail(line, "cannot read '%s'", path);
}

static void put_item(struct bytes *out, struct line *line, const char *item)
{
	const char *colon = strchr(item, ':');
	const char *value = colon ? colon + 1 : item;

	if (!colon || string_starts_with(item, "u64:"))
		put_u64(out, line_evaluate(line, value));
	else if (string_starts_with(item, "u32:"))
		put_u32(out, line_evaluate(line, value));
	else if (string_starts_with(item, "u16:"))
		put_u16(out, line_evaluate(line, value));
	else if (string_starts_with(item, "u8:"))
		put_u8(out, line_evaluate(line, value));
	else if (string_starts_with(item, "zeros:"))
		text_repeat(&out->text, '\0', (ptrdiff_t)line_evaluate(line, value));
	else if (string_starts_with(item, "hex:"))
		put_hex(out, line, value);
	else if (string_starts_with(item, "text:"))
		line_expand(line, value, &out->text);
	else if (string_starts_with(item, "name:"))
		put_name(out, line, value);
	else if (string_starts_with(item, "str:"))
		put_counted_string(out, line, value);
	else if (string_starts_with(item, "file:"))
		put_file(out, line, value);
	else
		line_fail(line, "unknown kind of item '%s'", item);
}

size_t put_items(struct bytes *out, struct line *line, const char *items)
{
	const size_t start = out->text.count;
	CLEANUP(list_deinit) struct list list = list_split(items, ",");
	vector_for_each(item, &list.parts)
		put_item(out, line, *item);
	return out->text.count - start;
}
