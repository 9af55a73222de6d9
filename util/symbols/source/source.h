/* From addresses to source lines and inlined functions. */
#pragma once

#include "symbols/binary.h"

struct source_frame {
	const char *function; /* demangled if the options say so; NULL if unknown or not inlined */
	const char *file;     /* the whole path; NULL if unknown */
	u32 line;	      /* 0 if unknown */
};

/*
 * Innermost first. The last frame is the function that holds the code, and the others were inlined
 * into it. Each frame's line is where it is executing: the call, in all but the first.
 */
struct source_chain {
	const struct source_frame *frames;
	u32 count; /* 0 without debug information */
};

struct source_query {
	const struct dso *dso;
	u64 address; /* within the DSO */
	struct source_chain answer;
};

/* What the caller will use. Less is cheaper. */
enum source_detail {
	SOURCE_INLINES = 1, /* count, and the function of each inlined frame */
	SOURCE_LINES = 2,   /* file and line; on its own, of the innermost frame only */
};

/* Keeps the debug information that was read, and owns the answers. For one thread at a time. */
struct sources;

struct sources *sources_create(struct binaries *binaries, const struct symbol_options *options);
void sources_destroy(struct sources *sources);

/* Answers the queries, which may come in any order and repeat, on up to `workers` threads. */
void sources_look_up(struct sources *sources, struct source_query *queries, size_t count,
		     enum source_detail detail, unsigned workers);

/* Whether inlined calls were lost for want of a .dwo or dwz file. If so, gives one such file. */
bool sources_missing_file(const struct sources *sources, const struct dso **dso, const char **name);

/* One whose debug information was found to be damaged, or NULL. */
const struct dso *sources_damaged_dso(const struct sources *sources);
