/* The text of the source files that debug information names. */
#pragma once

#include "base/pool.h"
#include "base/text.h"

#include <time.h>

/* Where sources are now, if not where they were compiled. */
struct source_paths {
	string_vector mappings; /* `OLD=NEW`: the first whose OLD is a leading folder applies */
	const char *prefix;	/* failing that, put before the path */
	unsigned prefix_strip;	/* after dropping this many of its folders */
};

struct source_file {
	const char *name; /* as the debug information has it */
	char *path;	  /* where it was looked for */
	int failure;	  /* why it could not be read, as an errno; 0 if it could */
	struct timespec modified;
	struct text contents;
	string_vector lines;
};

/* Reads each file once. All zeros but for `paths` is empty. */
struct source_files {
	const struct source_paths *paths;
	struct pool names;
	VECTOR(struct source_file *) all; /* by id in `names` */
};

const struct source_file *source_files_get(struct source_files *files, const char *name);
void source_files_deinit(struct source_files *files);

/* A line as it is in the file, counting from 1; NULL if there is none such. */
static inline const char *source_file_line(const struct source_file *file, u32 number)
{
	return number && number <= file->lines.count ? file->lines.items[number - 1] : NULL;
}

/* Adds a line for display: tabs become blanks, and what a terminal would act on is escaped. */
void text_add_source_line(struct text *text, const char *line);
