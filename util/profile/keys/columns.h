/* Which columns a report has, and which order its rows: the meaning of -s, -F and their kin. */
#pragma once

#include "profile/keys/field.h"
#include "profile/keys/key.h"

/* A key or a field. */
struct column {
	const struct key *key;
	const struct field *field;
	u32 sum; /* a field's place among a row's sums; NO_ID if the recording cannot give it */
	bool shares_level; /* of a hierarchy, with the key before it: both are within braces */
};

typedef VECTOR(struct column) column_vector;

/* Where the latency columns go when the user has not named them. */
enum latency_place {
	LATENCY_NOWHERE,
	LATENCY_AFTER_OVERHEAD,
	LATENCY_FIRST,
};

struct column_request {
	const char *sort;   /* -s, or NULL */
	const char *fields; /* -F, or NULL */
	const char *default_sort;
	struct traces *traces; /* whose fields are keys too */
	enum unit unit;
	u16 elf_machine;
	enum latency_place latency;
	bool children;
	bool parent;
	bool cpu_utilization, samples, period;
};

struct columns {
	column_vector shown; /* left to right; each key and field once */
	column_vector order; /* the same ones, by their weight in the order of rows */
	enum unit unit;
	u16 elf_machine;
	char *sort_text; /* -s with the default written out; NULL if there is only -F */
	bool children;
	bool says_self; /* in place of `Overhead` */
	u32 sum_count;
	struct key_needs needs;
};

/* Call columns_deinit() whatever the result. */
MUST_CHECK struct error *columns_init(struct columns *columns,
				      const struct column_request *request);

/* The fields of `all`, with the same sums, and only these of its keys. */
void columns_init_with_keys(struct columns *columns, const struct columns *all,
			    const column_vector *keys);
void columns_deinit(struct columns *columns);

const char *column_title(const struct columns *columns, const struct column *column);

bool columns_have_key(const struct columns *columns, const struct key *key);
