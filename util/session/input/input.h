/* From what the user named to the streams of records in it, and their header. */
#pragma once

#include "session/input/layout.h"

#include <time.h>

struct input {
	stream_vector streams; /* several for a `perf record --threads` directory */
	struct header header;
	struct extent header_records; /* of a pipe: those that are in the header already */
	struct timespec modified;     /* zero for a pipe */
	time_t arrived;	      /* when it was written, copied or moved here; zero for a pipe */
	char *saved_kallsyms; /* from `perf record --kcore`, or NULL */
	struct damage_log damage;
	struct input *original; /* of a twin; else NULL */
};

/*
 * `path` is a file, a directory, or "-" for standard input. Without `force`, a file must belong to
 * the user or to root. Call input_deinit() whatever the result.
 */
MUST_CHECK struct error *input_open(struct input *input, const char *path, bool force);

/*
 * Opens an input that has not been read yet a second time. A pipe is first copied to a file, and
 * what is appended to a file meanwhile is left out.
 */
MUST_CHECK struct error *input_open_again(struct input *twin, struct input *input);
void input_deinit(struct input *input);

/* After reading: logs it as damage, that of the original for a twin, if a file was written to. */
void input_note_changes(struct input *input);

/* The bytes of records in all streams; 0 for a pipe. */
u64 input_size(const struct input *input);

static inline const char *input_name(const struct input *input)
{
	return input->streams.items[0].name;
}
