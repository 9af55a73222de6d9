#include "session/input/input.h"

#include "base/clock.h"
#include "base/file.h"
#include "session/input/mistaken.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define PIPE_CAPACITY MiB

static struct error *add_stream(struct input *input, const char *path, bool force,
				struct stat *status)
{
	const bool is_stdin = string_equal(path, "-");
	const int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	if (fd < 0 || fstat(fd, status))
		return error_from_errno("cannot open '%s'", path);

	const bool seekable = S_ISREG(status->st_mode);
	vector_push(&input->streams,
		    (struct stream){
			    .name = xstrdup(is_stdin ? "standard input" : path),
			    .fd = fd,
			    .seekable = seekable,
			    .size = status->st_size,
			    .modified = status->st_mtim,
			    .end = seekable ? (u64)status->st_size : STREAM_ENDLESS,
		    });
	if (!force && !is_stdin && status->st_uid != 0 && status->st_uid != geteuid())
		return error_new("'%s' belongs to another user; use -f to read it anyway", path);
	if (isatty(fd))
		return error_new("%s is a terminal, not a recording",
				 vector_last(&input->streams).name);
	if (S_ISFIFO(status->st_mode))
		fcntl(fd, F_SETPIPE_SZ, PIPE_CAPACITY);
	return NULL;
}

/* For a recording whose description is at its end, or that is read twice. */
static struct error *spool(struct stream *stream)
{
	if (stream->seekable)
		return NULL;

	CLEANUP(close_descriptor) int copy = open_temporary();
	AUTO_FREE char *buffer = xmalloc(PIPE_CAPACITY);
	u64 size = 0;

	for (ssize_t got; (got = stream_read(stream, buffer, PIPE_CAPACITY, size)); size += got) {
		if (got < 0)
			return error_from_errno("reading failed at offset %" PRIu64, size);
		if (copy < 0 || !write_fully(copy, buffer, got))
			return error_from_errno(
				"cannot copy it to a temporary file in $TMPDIR or /tmp");
	}

	const int pipe = stream->fd;
	struct stat status;

	if (fstat(copy, &status) == 0)
		stream->modified = status.st_mtim;
	stream->fd = copy;
	stream->seekable = true;
	stream->size = stream->end = size;
	copy = pipe;
	return NULL;
}

static struct error *read_pipe_header(struct input *input, struct stream *stream)
{
	input->header_records = layout_read_pipe(stream, &input->header, &input->damage);
	if (input->header_records.end > PIPE_HEADER_SIZE)
		return NULL;
	TRY(spool(stream));
	input->header_records = layout_read_late_header(stream, &input->header, &input->damage);
	return NULL;
}

static struct error *read_by_layout(struct input *input)
{
	struct stream *stream = &input->streams.items[0];

	switch (layout_of(stream)) {
	case LAYOUT_PIPE:
		return read_pipe_header(input, stream);
	case LAYOUT_FILE:
		TRY(spool(stream));
		return layout_read_file(stream, &input->header, &input->damage);
	default:
		return explain_mistaken_input(stream);
	}
}

static struct error *read_header(struct input *input)
{
	TRY(read_by_layout(input));
	header_infer_machine(&input->header);
	return NULL;
}

static struct error *open_first_stream(struct input *input, const char *path, bool force)
{
	struct stat status;

	TRY(add_stream(input, path, force, &status));
	if (S_ISREG(status.st_mode)) {
		input->modified = status.st_mtim;
		input->arrived = status.st_ctime;
	}
	stream_unpack(&input->streams.items[0]);
	return error_within(read_header(input),
			    string_equal(path, "-") ? "cannot read %s" : "cannot read '%s'",
			    input_name(input));
}

/* What follows the number in a name that starts with `data.N`; else NULL. */
static const char *after_number(const char *name)
{
	const size_t prefix = strlen("data.");
	const size_t digits =
		string_starts_with(name, "data.") ? strspn(name + prefix, "0123456789") : 0;

	return digits ? name + prefix + digits : NULL;
}

static int is_numbered(const struct dirent *entry)
{
	return after_number(entry->d_name) != NULL;
}

/*
 * The recorder numbers its files from 0, and leaves even an empty one. A copy such as `data.3.gz`
 * in the place of the next shows that it was there.
 */
static void check_numbering(struct input *input, const char *directory, const char *name,
			    unsigned long *expected)
{
	const unsigned long number = strtoul(name + strlen("data."), NULL, 10);
	const bool is_copy = *after_number(name);

	if (is_copy && number != *expected)
		return;
	if (is_copy || number > *expected)
		damage_add(&input->damage, (struct input_position){ 0 },
			   "'%s/data.%lu' is missing, and its samples with it", directory,
			   *expected);
	*expected = number + 1;
}

static struct error *open_thread_files(struct input *input, const char *directory, bool force)
{
	AUTO_FREE struct dirent **entries = NULL;
	const int count = scandir(directory, &entries, is_numbered, versionsort);
	struct error *error = count < 0 ? error_from_errno("cannot list '%s'", directory) : NULL;
	unsigned long expected = 0;

	for (int i = 0; i < count; i++) {
		AUTO_FREE struct dirent *entry = entries[i];
		AUTO_FREE char *path = xasprintf("%s/%s", directory, entry->d_name);
		struct stat status;

		check_numbering(input, directory, entry->d_name, &expected);
		if (*after_number(entry->d_name))
			continue; /* a copy would count samples twice */
		if (!error && stat(path, &status) == 0 && S_ISREG(status.st_mode))
			error = add_stream(input, path, force, &status);
		else if (!error)
			damage_add(&input->damage, (struct input_position){ 0 },
				   "'%s' is not a regular file, and was left out", path);
	}
	return error;
}

static struct error *open_directory(struct input *input, const char *directory, bool force)
{
	AUTO_FREE char *first = xasprintf("%s/data", directory);
	AUTO_FREE char *kallsyms = xasprintf("%s/kcore_dir/kallsyms", directory);
	struct stat status;

	if (stat(first, &status) ? errno == ENOENT : !S_ISREG(status.st_mode))
		return error_new("'%s' is a directory without a recording: it has no file 'data'",
				 directory);
	TRY(open_first_stream(input, first, force));
	if (access(kallsyms, F_OK) == 0)
		input->saved_kallsyms = xstrdup(kallsyms);

	/* A killed recorder leaves no features to say that there are more files. */
	if (input->header.features[FEATURE_DIR_FORMAT].present || input->damage.count)
		return open_thread_files(input, directory, force);
	return NULL;
}

static bool has_sibling(const char *path, const char *name)
{
	AUTO_FREE char *sibling = xasprintf("%.*s%s", (int)(basename(path) - path), path, name);

	return access(sibling, F_OK) == 0;
}

static bool lies_in_recording(const char *path)
{
	return (string_equal(basename(path), "data") || after_number(basename(path))) &&
	       access(path, R_OK) == 0 && has_sibling(path, "data") && has_sibling(path, "data.0");
}

struct error *input_open(struct input *input, const char *path, bool force)
{
	struct stat status;

	*input = (struct input){ 0 };
	damage_log_init(&input->damage);
	if (!string_equal(path, "-") && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		return open_directory(input, path, force);

	struct error *error = open_first_stream(input, path, force);
	const struct header *header = &input->header;

	if (!header->features[FEATURE_DIR_FORMAT].present &&
	    !((error || header->has_lost_features) && lies_in_recording(path)))
		return error;
	error_destroy(error);
	return error_new("'%s' is only one file of a recording; name its directory", path);
}

struct error *input_open_again(struct input *twin, struct input *input)
{
	*twin = (struct input){ .original = input };
	damage_log_init(&twin->damage);
	vector_for_each(stream, &input->streams) {
		TRY(spool(stream));

		const int fd = dup(stream->fd);
		if (fd < 0)
			return error_from_errno("cannot open '%s' again", stream->name);
		vector_push(&twin->streams, (struct stream){ .name = xstrdup(stream->name),
							     .fd = fd,
							     .seekable = true,
							     .size = stream->size,
							     .modified = stream->modified,
							     .end = stream->size });
	}
	return read_header(twin);
}

void input_note_changes(struct input *input)
{
	struct damage_log *damage = &(input->original ?: input)->damage;
	struct stat status;

	for (u32 i = 0; i < input->streams.count; i++) {
		const struct stream *stream = &input->streams.items[i];

		if (fstat(stream->fd, &status) || !S_ISREG(status.st_mode))
			continue;
		/* The walker logs a loss that it meets, but a twin's own log is never shown. */
		if (input->original && (u64)status.st_size < stream->size)
			damage_add(damage, (struct input_position){ status.st_size, i },
				   "the file shrank while it was being read");
		else if (!damage->count && timespec_compare(status.st_mtim, stream->modified))
			damage_add(
				damage, (struct input_position){ 0, i },
				"the file changed while it was being read; read it again once it is complete");
	}
}

void input_deinit(struct input *input)
{
	vector_for_each(stream, &input->streams)
		stream_deinit(stream);
	vector_deinit(&input->streams);
	header_deinit(&input->header);
	free(input->saved_kallsyms);
	damage_log_deinit(&input->damage);
}

u64 input_size(const struct input *input)
{
	u64 size = 0;

	vector_for_each(stream, &input->streams)
		size += stream->seekable ? stream->end - stream->start : 0;
	return size;
}
