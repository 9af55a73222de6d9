/* A row as named numbers, for the formats that programs read. */
#pragma once

#include "profile/rows/profile.h"

struct row_number {
	char *name;
	const struct field *field; /* NULL for a bare sum */
	u32 sum;		   /* NO_ID if the recording cannot give it */
};

typedef VECTOR(struct row_number) row_numbers;

/* The exact sums, whichever columns were asked for, and then the fields of those columns. */
row_numbers row_numbers_for(const struct columns *columns);
void row_numbers_deinit(row_numbers *numbers);

/* False, with nothing added, if there is no such number. */
bool text_add_row_number(struct text *out, const struct row_number *number, const struct row *row,
			 const struct profile *profile, u32 event);

/* One event's side of a table. */
struct event_rows {
	const struct profile *profile;
	const struct table *table;
	u32 member;
	double percent_limit;
};

static inline u32 event_rows_event(const struct event_rows *rows)
{
	return rows->table->events.items[rows->member];
}

typedef void row_formatter(const void *context, const struct row *row, struct text *out);

struct writer;

/* Formats the rows in parallel. The first one loses its first byte if that is `separator`. */
void write_event_rows(struct writer *writer, const struct event_rows *rows, char separator,
		      row_formatter *format, const void *context);
