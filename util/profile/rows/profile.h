/* A finished profile, which every output renders: for each event or group, rows in order. */
#pragma once

#include "profile/keys/blocks.h"
#include "profile/rows/part_rows.h"

enum grouping {
	GROUPS_AS_RECORDED,
	GROUPS_ALWAYS, /* without recorded groups, all events make one */
	GROUPS_NEVER,
};

/* For stack_tree_init(). */
enum kept_stacks {
	STACKS_NOT_KEPT,
	STACKS_OF_KEYS,
	STACKS_OF_KEYS_BY_THREAD,
	STACKS_OF_ADDRESSES,
};

struct profile_options {
	const struct columns *columns;
	const struct row_filter *filter;
	struct stack_naming stacks;
	bool graphs;	/* call graphs will be asked for */
	bool histories; /* stacks hold branches, and graphs tell of them; only without children */
	bool blocks;	/* basic blocks will be asked for */
	enum kept_stacks keeps_stacks;
	bool has_stacks;	/* the recordings do */
	const char *only_event; /* or NULL */
	bool hide_unresolved;
	bool counts_unnamed; /* even if no column needs symbols */
	bool relative;	     /* shares are of the samples that pass the filter */
	enum grouping grouping;
	u32 sort_member; /* the event of each group that orders its lines; empty ones count */
	bool keep_empty; /* events without samples */
	unsigned workers;
};

typedef VECTOR(const struct row *) row_vector;

/* The rows of one event, or side by side those of a group's members. */
struct table {
	u32_vector events;	/* indexes into the scan's */
	const char *group_name; /* NULL unless the group was recorded as one */
	bool leads;	 /* its first event leads others, whether or not they are shown beside it */
	u32 sort_member; /* an index into `events` */
	/* For each line, a row of each event; NULL where an event has none with those keys. */
	row_vector cells;
	row_vector unsorted; /* the same rows, as they lie in memory */
};

struct profile {
	struct profile_options options;
	struct namer *namer; /* for those who ask it for source lines */
	struct stack_names stack_names;
	struct blocks blocks;
	struct row_maker maker;
	VECTOR(struct part_rows) parts; /* as the scan's; their rows are merged */

	struct event_totals *totals; /* by event of the scan */
	struct name_tally unnamed, contested;
	u32 waived_filters;    /* see struct row_options */
	u32 unmatched_filters; /* the kinds that matched nothing, as bits */
	VECTOR(struct table) tables;
};

/* What a scan must have been asked for, for such a profile to be built on it. */
struct key_needs profile_needs(const struct profile_options *options);

/* With Children, --symbol-filter picks among the rows of callers too. */
static inline bool profile_searches_rows(const struct profile_options *options)
{
	return options->filter->symbol_substring && options->columns->children &&
	       columns_have_key(options->columns, &key_symbol);
}

/* Borrows the namer, and what the options point to. */
void profile_init(struct profile *profile, struct namer *namer,
		  const struct profile_options *options);

/* The same samples under some of the keys of `whole`, which it borrows. It has no call graphs. */
void profile_init_coarser(struct profile *profile, const struct profile *whole,
			  const struct columns *columns);
void profile_deinit(struct profile *profile);

/* What the shares of this event are taken of. */
static inline const struct total *profile_base(const struct profile *profile, u32 event)
{
	const struct event_totals *totals = &profile->totals[event];

	if (!profile->options.relative)
		return &totals->all;
	return profile_searches_rows(&profile->options) ? &totals->eligible : &totals->unfiltered;
}

static inline struct cost profile_total(const struct profile *profile, u32 event)
{
	return profile_base(profile, event)->cost;
}

/* Whether a row, which may be NULL, reaches `percent_limit`; with children if there are any. */
bool row_reaches_limit(const struct profile *profile, const struct row *row, u32 event,
		       double percent_limit);

/* The whole that one field's shares are taken of. */
static inline u64 profile_whole(const struct profile *profile, u32 event, const struct field *field)
{
	const struct total *base = profile_base(profile, event);

	return field->of_latency ? base->latency : base->cost.period;
}

static inline size_t table_lines(const struct table *table)
{
	return table->cells.count / table->events.count;
}

static inline const struct row *const *table_line(const struct table *table, size_t line)
{
	return table->cells.items + line * table->events.count;
}

/* Whether the row of the line's first event reaches `percent_limit`. */
static inline bool line_is_shown(const struct profile *profile, const struct table *table,
				 size_t line, double percent_limit)
{
	return row_reaches_limit(profile, *table_line(table, line), table->events.items[0],
				 percent_limit);
}

/* The row that gives a line its keys: that of the first event that has one. */
static inline const struct row *line_row(const struct row *const *line)
{
	while (!*line)
		line++;
	return *line;
}

/* For a loop over the lines before `end`. */
static inline void table_prefetch(const struct table *table, size_t line, size_t end)
{
	if (line + 2 * ROW_PREFETCH_DISTANCE < end)
		rows_prefetch(line_row(table_line(table, line + 2 * ROW_PREFETCH_DISTANCE)),
			      line_row(table_line(table, line + ROW_PREFETCH_DISTANCE)));
}

/* The row that has the sums of all parts, for a row of one of them. */
static inline const struct row *profile_row(const struct profile *profile, struct tally_ref own)
{
	const struct tally_ref first = profile->parts.items[own.tally].rows.firsts[own.id];

	return row_at(&profile->parts.items[first.tally].rows, first.id);
}

/* The row that has this key, which must be there. */
const struct row *profile_find_row(const struct profile *profile, const u64 *key);

/* The most frames that a path through the row's graph has. */
u32 profile_longest_chain(const struct profile *profile, const struct row *row);

/* The row's entry in one part's call tree, or NULL if the part has no samples of it. */
const struct call_row *profile_call_row(const struct profile *profile, size_t part,
					const struct row *row);
