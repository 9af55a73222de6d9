/* Sort keys: what rows are told apart by, ordered by, and labelled with. */
#pragma once

#include "profile/point.h"

/* What must be done for a key before it can be asked, besides counting its facets. */
struct key_needs {
	struct facet_needs facets;
	bool symbols;
	bool lines;
	bool parents;
};

/* Texts ascend by byte value, and NULL comes last; then numbers ascend. */
struct sort_value {
	const char *text;
	u64 number;
};

/* The parts of its sort value that a key uses. */
enum {
	SORTS_BY_TEXT = 1,
	SORTS_BY_NUMBER = 2,
};

struct cell_style {
	bool verbose;
	bool bare;  /* the value alone, for other programs: no mark such as `[k]` */
	bool tight; /* the user has fixed the layout, so no room is kept for addresses */
};

/* One key, at one point. The point of a row is that of its first sample. */
struct cell {
	const struct namer *namer;
	const struct stack_names *stacks; /* NULL if the profile has none */
	const struct key *key;
	const struct point *point;
	struct cell_style style;
	u32 width; /* of the column; 0 to cut and pad nothing */
};

struct key {
	const char *name;
	const char *title;
	const char *help;
	struct key_needs needs;
	bool of_code; /* its value follows from the place, so it differs along a stack */
	bool narrow;  /* its identity has no number */
	u8 sorts_by;
	u8 min_width;

	struct identity (*identify)(const struct cell *cell);
	struct sort_value (*order)(const struct cell *cell);
	void (*format)(const struct cell *cell, struct text *out);
	/* The room that it asks for. If NULL, the column has its least width and values overflow.
	 */
	u32 (*measure)(const struct cell *cell);
};

/* All keys, NULL-terminated, in the order in which abbreviations are tried. */
extern const struct key *const all_keys[];

extern const struct key key_comm, key_comm_nodigit, key_pid, key_tgid, key_cpu, key_socket,
	key_cgroup_id, key_time, key_parallelism, key_cgroup;
extern const struct key key_dso, key_symbol, key_symoff, key_addr, key_symbol_size, key_dso_size,
	key_srcline, key_srcfile, key_parent;

void key_needs_add(struct key_needs *sum, const struct key_needs *needs);

/* For keys. */

/* Adds a name, cut where it would pass `width` bytes from `cell_start`. */
void cell_add_name(const struct cell *cell, struct text *out, size_t cell_start, const char *name);

/* A measure() that formats the value. */
u32 cell_measure_text(const struct cell *cell);

static inline u64 signed_order(s64 value)
{
	return (u64)value ^ BIT(63);
}
