#include "profile/annotate/source_files.h"

#include "base/escape.h"
#include "base/file.h"

#include <errno.h>

#define LARGEST_SOURCE (256 * MiB)
#define TAB_WIDTH 8

/* The new path, or NULL if the mapping does not apply. */
static char *apply_mapping(const char *mapping, const char *name)
{
	const char *equals = strchr(mapping, '=');
	size_t length = equals - mapping;

	while (length && mapping[length - 1] == '/')
		length--;
	if (strncmp(name, mapping, length) != 0 || (name[length] && name[length] != '/'))
		return NULL;
	return xasprintf("%s%s", equals + 1, name + length);
}

static char *present_path(const struct source_paths *paths, const char *name)
{
	vector_for_each(mapping, &paths->mappings) {
		char *path = apply_mapping(*mapping, name);

		if (path)
			return path;
	}
	if (!paths->prefix)
		return xstrdup(name);

	name += strspn(name, "/");
	for (unsigned left = paths->prefix_strip; left && strchr(name, '/'); left--)
		name = strchr(name, '/') + 1;
	return xasprintf("%s/%s", paths->prefix, name);
}

/* Returns an errno. Reads no more than the file claims to have: /proc has endless ones. */
static int read_contents(struct source_file *file)
{
	struct stat status;
	CLEANUP(close_descriptor) const int fd = open_regular(file->path, &status);

	if (fd < 0)
		return errno;
	if ((size_t)status.st_size > LARGEST_SOURCE)
		return EFBIG;
	vector_reserve(&file->contents, status.st_size + 1);

	const ssize_t size = read_fully(fd, file->contents.items, status.st_size);

	if (size < 0)
		return errno;
	file->contents.count = size;
	file->modified = status.st_mtim;
	return 0;
}

/* Counts lines as compilers do: LF, CRLF and CR each end one. Indentation is kept. */
static void split_lines(struct source_file *file)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	const char *text = text_string(&file->contents);
	char *at = file->contents.items, *const end = at + file->contents.count;

	if (string_starts_with(text, byte_order_mark))
		at += strlen(byte_order_mark);
	while (at < end) {
		vector_push(&file->lines, at);
		while (at < end && *at != '\n' && *at != '\r')
			at++;

		const size_t terminator = at[0] == '\r' && at[1] == '\n' ? 2 : 1;

		*at = '\0';
		at += terminator;
	}
}

const struct source_file *source_files_get(struct source_files *files, const char *name)
{
	const u32 id = pool_add(&files->names, name, strlen(name));

	if (id == files->all.count) {
		struct source_file *file = xcalloc(1, sizeof(*file));

		file->name = pool_string(&files->names, id);
		file->path = present_path(files->paths, name);
		file->failure = read_contents(file);
		split_lines(file);
		vector_push(&files->all, file);
	}
	return files->all.items[id];
}

void source_files_deinit(struct source_files *files)
{
	vector_for_each(file, &files->all) {
		free((*file)->path);
		text_deinit(&(*file)->contents);
		vector_deinit(&(*file)->lines);
		free(*file);
	}
	vector_deinit(&files->all);
	pool_deinit(&files->names);
}

void text_add_source_line(struct text *text, const char *line)
{
	CLEANUP(text_deinit) struct text expanded = {};

	for (; *line; line++) {
		if (*line == '\t')
			text_repeat(&expanded, ' ', TAB_WIDTH - expanded.count % TAB_WIDTH);
		else
			text_add_char(&expanded, *line);
	}
	text_add_escaped(text, text_string(&expanded));
}
