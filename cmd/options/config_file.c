#include "config_file.h"

#include "base/file.h"
#include "base/text_lines.h"

#include <ctype.h>
#include <fcntl.h>

#define BLANKS " \t"

struct reader {
	struct lines lines;
	unsigned line_number;
	const char *at;
	struct text name; /* the section and a dot, and then the setting's own name */
	size_t section_length;
	struct text value;
};

static bool next_line(struct reader *reader)
{
	const char *line = lines_next(&reader->lines);

	reader->line_number += !!line;
	reader->at = line ?: "";
	return line;
}

static bool at_line_end(struct reader *reader)
{
	reader->at += strspn(reader->at, BLANKS);
	return !*reader->at || *reader->at == '#' || *reader->at == ';';
}

static void take_name(struct reader *reader)
{
	for (; isalnum((u8)*reader->at) || (*reader->at && strchr("-_.", *reader->at));
	     reader->at++)
		text_add_char(&reader->name, (char)tolower((u8)*reader->at));
}

/* `[section]`, or `[section "subsection"]`, whose settings are none of ours. */
static struct error *take_section(struct reader *reader)
{
	reader->at += 1 + strspn(reader->at + 1, BLANKS);
	reader->name.count = 0;
	take_name(reader);
	reader->at += strspn(reader->at, BLANKS);
	if (*reader->at == '"') {
		const char *end = strrchr(reader->at, '"') + 1;

		text_append(&reader->name, reader->at, end - reader->at);
		reader->at = end;
	}
	if (*reader->at != ']' || !reader->name.count)
		return error_new("a section is a name in brackets, such as [report]");
	reader->at++;
	text_add_char(&reader->name, '.');
	reader->section_length = reader->name.count;
	return NULL;
}

static struct error *take_escape(struct reader *reader)
{
	static const char written[] = "tbn\\\"", meant[] = "\t\b\n\\\"";

	if (!*reader->at) {
		next_line(reader);
		return NULL;
	}

	const char *known = strchr(written, *reader->at++);
	if (!known)
		return error_new("a backslash in a value must be doubled");
	text_add_char(&reader->value, meant[known - written]);
	return NULL;
}

static struct error *take_value(struct reader *reader)
{
	bool quoted = false;

	reader->value.count = 0;
	while (*reader->at) {
		const bool after_blank = !quoted && strchr(BLANKS, *reader->at);

		if (!quoted && at_line_end(reader))
			break;
		if (after_blank && reader->value.count)
			text_add_char(&reader->value, ' ');

		const char character = *reader->at++;
		if (character == '\\')
			TRY(take_escape(reader));
		else if (character == '"')
			quoted = !quoted;
		else
			text_add_char(&reader->value, character);
	}
	return quoted ? error_new("a quotation mark is not closed") : NULL;
}

static struct error *take_line(struct reader *reader, config_handler *handle, void *context)
{
	if (*reader->at == '[')
		TRY(take_section(reader));
	if (at_line_end(reader))
		return NULL;

	reader->name.count = reader->section_length;
	take_name(reader);

	const bool is_named = reader->name.count > reader->section_length;
	if (is_named && at_line_end(reader))
		return handle(context, text_string(&reader->name), NULL);
	if (!is_named || *reader->at != '=')
		return error_new("expected [SECTION] or NAME = VALUE");
	reader->at++;
	TRY(take_value(reader));
	return handle(context, text_string(&reader->name), text_string(&reader->value));
}

struct error *config_file_read(const char *path, config_handler *handle, void *context)
{
	CLEANUP(close_descriptor) const int fd = open(path, O_RDONLY | O_CLOEXEC);
	CLEANUP(text_deinit) struct text contents = { 0 };

	if (fd < 0 || !read_rest(fd, &contents))
		return error_from_errno("cannot read the configuration '%s'", path);
	if (strlen(text_string(&contents)) != contents.count)
		return error_new("the configuration '%s' has NUL bytes; save it as UTF-8", path);

	struct reader reader = { .lines = lines_of(&contents) };
	struct error *cause = NULL;

	while (!cause && next_line(&reader))
		cause = take_line(&reader, handle, context);
	text_deinit(&reader.name);
	text_deinit(&reader.value);
	return error_within(cause, "%s:%u", path, reader.line_number);
}
