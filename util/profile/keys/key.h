/* Sort keys: what rows are told apart by, ordered by, and labelled with. */
#pragma once

#include "profile/naming/point.h"

#include <strings.h>

/* Between the names in a list of keys. */
#define KEY_SEPARATORS ", {}"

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
	SORTS_TEXT_BACKWARDS = 4,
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
	const struct blocks *blocks;	  /* likewise */
	const struct key *key;
	const struct point *point;
	struct cell_style style;
	u64 samples; /* of the row, when it is formatted or measured */
	u32 width;   /* of the column; 0 to cut and pad nothing */
	u32 widest;  /* for measure(): the room that the column is known to need */
};

static inline u64 cell_facet(const struct cell *cell, enum facet facet)
{
	return point_facet(cell->namer, cell->point, facet);
}

struct key {
	const char *name;
	const char *title;
	const char *help;
	struct key_needs needs;
	enum unit unit; /* the only one that it has a meaning for; UNIT_SAMPLE if any */
	bool of_code;	/* its value follows from the place, so it differs along a stack */
	bool narrow;	/* its identity has no number */
	bool aligned_right;
	u8 sorts_by;
	u8 min_width;

	const void *detail; /* for functions that several keys share */

	/* Optional, for a title that depends on the recorded machine. */
	const char *(*title_on)(const struct key *key, u16 elf_machine);
	/* Optional: the title in a table of this event, or NULL if that has no such column. */
	const char *(*title_for)(const struct key *key, const struct event *event);
	struct identity (*identify)(const struct cell *cell);
	struct sort_value (*order)(const struct cell *cell);
	void (*format)(const struct cell *cell, struct text *out);
	/* The room that the cell asks for. If NULL, the column keeps its least width. */
	u32 (*measure)(const struct cell *cell);
};

/* All keys, NULL-terminated, in the order in which abbreviations are tried. */
extern const struct key *const all_keys[];

extern const struct key key_comm, key_comm_nodigit, key_pid, key_tgid, key_cpu, key_socket,
	key_cgroup_id, key_time, key_parallelism, key_cgroup;
extern const struct key key_dso, key_symbol, key_symoff, key_addr, key_symbol_size, key_dso_size,
	key_srcline, key_srcfile, key_parent;

extern const struct key key_dso_from, key_dso_to, key_symbol_from, key_symbol_to, key_addr_from,
	key_addr_to, key_srcline_from, key_srcline_to, key_mispredict, key_in_tx, key_abort,
	key_cycles, key_ipc_lbr, key_ipc_null;
extern const struct key key_local_weight, key_weight, key_local_ins_lat, key_ins_lat,
	key_local_p_stage_cyc, key_p_stage_cyc, key_local_retire_lat, key_retire_lat,
	key_transaction, key_simd, key_code_page_size, key_data_page_size;
extern const struct key key_symbol_daddr, key_symbol_iaddr, key_dso_daddr, key_dcacheline,
	key_phys_daddr, key_mem, key_snoop, key_tlb, key_locked, key_blocked;

extern const struct key key_trace;

/* The key with exactly this name, or NULL. */
const struct key *key_named(const char *name);

void key_needs_add(struct key_needs *sum, const struct key_needs *needs);

/* For keys. */

/* Adds a name, cut where it would pass `width` bytes from `cell_start`. */
void cell_add_name(const struct cell *cell, struct text *out, size_t cell_start, const char *name);

#define ADDRESS_DIGITS 16
#define ADDRESS_WIDTH (ADDRESS_DIGITS + 2)
#define MARK_WIDTH 4 /* `[k] ` */

/* The letter in brackets before a symbol. */
static inline char mode_mark(enum cpu_mode mode)
{
	return mode == MODE_USER ? '.' : mode == MODE_KERNEL ? 'k' : 'H';
}

/* As the `symbol` key, but with this mark, and this address where one is shown. */
void cell_add_symbol(const struct cell *cell, struct text *out, char mark, u64 address);

/* The cell as another key sees it at another site. `storage` holds its point. */
struct cell cell_at(const struct cell *cell, const struct key *key, enum site site,
		    struct point *storage);

/* An identify() for a key that tells no rows apart. */
struct identity cell_identify_alike(const struct cell *cell);

/* An order() for a key whose identity is a number, or else an id. */
struct sort_value cell_order_ascending(const struct cell *cell);
struct sort_value cell_order_descending(const struct cell *cell);

/* All that FACET_DATA_SOURCE says, as `|OP LOAD|LVL L1 hit|...`. */
void text_add_access(struct text *out, const struct cell *cell);

/* A measure() that formats the value. */
u32 cell_measure_text(const struct cell *cell);

static inline u64 signed_order(s64 value)
{
	return (u64)value ^ BIT(63);
}

/* Such as `[k] `, unless the style is bare. */
void cell_add_mark(const struct cell *cell, struct text *out, char mark);
