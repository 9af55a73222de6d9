/* Rows: points with equal keys, counted together. A row is an entry of a tally. */
#pragma once

#include "profile/keys/columns.h"

/* The part of the entry after its key. */
struct row {
	u64 rank;
	struct point point; /* of its first sample */
	u64 sums[];	    /* by enum row_sum, then by column.sum */
};

/* How points become rows. */
struct row_maker {
	const struct namer *namer;
	const struct stack_names *stacks; /* or NULL */
	const struct blocks *blocks;	  /* likewise */
	const struct columns *columns;
	struct tally_shape shape;
};

struct row_maker row_maker_for(const struct namer *namer, const struct stack_names *stacks,
			       const struct columns *columns);

enum key_choice {
	ALL_KEYS,
	KEYS_BESIDES_CODE
};

/* Writes the key of an entry: the event, then the identity under each key. */
void row_write_key(const struct row_maker *maker, const struct point *point, enum key_choice choice,
		   u64 *key);

/* Writes a whole entry for the point, with this cost. */
void row_write(const struct row_maker *maker, const struct point *point, struct cost cost,
	       u64 *entry);

static inline struct row *row_at(const struct tally *rows, u32 id)
{
	return (struct row *)(tally_entry(rows, id) + rows->shape.key_words);
}

static inline const u64 *row_key(const struct tally *rows, const struct row *row)
{
	return (const u64 *)row - rows->shape.key_words;
}

/*
 * A row lies anywhere in memory, and so does the observation that it points to. A loop over rows
 * fetches the row two distances ahead, and the observation of the row one distance ahead.
 */
#define ROW_PREFETCH_DISTANCE ((size_t)12)

static inline void rows_prefetch(const struct row *far, const struct row *near)
{
	__builtin_prefetch(far);
	__builtin_prefetch(far->sums + 1);
	__builtin_prefetch(near->point.observation);
	__builtin_prefetch(near->point.observation + 4);
}

static inline double row_mean(const struct row *row, u32 sum)
{
	return row->sums[sum] ? (double)row->sums[sum] / (double)row->sums[SUM_SAMPLES] : 0;
}

static inline double row_figure(const struct row *row, const struct field *field, u32 sum)
{
	const double amount = (double)row->sums[sum] * (field->in_percent ? 100 : 1);

	return field->per && row->sums[sum] ? amount / (double)row->sums[sum + 1] : amount;
}

/* The first 32 bits of a key. */
u32 row_key_event(const u64 *key);
void row_key_set_event(u64 *key, u32 event);

/* A key's value as the table shows it, but whole, and without marks or padding. */
void text_add_key_value(struct text *out, const struct row_maker *maker, const struct key *key,
			const struct point *point, u64 samples);

static inline void text_add_row_value(struct text *out, const struct row_maker *maker,
				      const struct key *key, const struct row *row)
{
	text_add_key_value(out, maker, key, &row->point, row->sums[SUM_SAMPLES]);
}

static inline struct cell row_cell(const struct row_maker *maker, const struct key *key,
				   const struct point *point)
{
	return (struct cell){ .namer = maker->namer,
			      .stacks = maker->stacks,
			      .blocks = maker->blocks,
			      .key = key,
			      .point = point };
}
