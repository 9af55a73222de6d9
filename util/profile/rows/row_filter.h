/* Samples that get no row but stay in the totals. Filters look at the sample, not its callers. */
#pragma once

#include "profile/keys/key.h"

/* Names, any of which lets a sample through. All zeros is no filter. */
struct name_list {
	const char *text; /* as the user gave it; NULL for no filter */
	struct pool names;
	const char *only; /* the name, if there is just one */
};

enum filter_kind {
	FILTER_COMMS,
	FILTER_DSOS,
	FILTER_SYMBOLS,
	FILTER_PIDS,
	FILTER_TIDS,
	FILTER_SUBSTRING,
	FILTER_SOCKET,
	FILTER_PARALLELISM,
	FILTER_PARENT,
	FILTER_KINDS,
};

#define TASK_FILTERS (BIT(FILTER_COMMS) | BIT(FILTER_PIDS) | BIT(FILTER_TIDS))

/* All zeros lets everything through. */
struct row_filter {
	struct name_list comms, dsos, symbols;
	range_vector addresses; /* the symbols that can also be read as hexadecimal */
	range_vector pids, tids, parallelism;
	u32 socket;
	bool has_socket;
	const char *symbol_substring;
	bool needs_parent;
};

/* Names between commas, or `file://PATH` for a file with a name on each line. */
MUST_CHECK struct error *name_list_parse(struct name_list *list, const char *text);
MUST_CHECK struct error *row_filter_parse_symbols(struct row_filter *filter, const char *text);
void row_filter_deinit(struct row_filter *filter);

/* The kinds that are in use, as bits. */
u32 row_filter_kinds(const struct row_filter *filter);
struct key_needs row_filter_needs(const struct row_filter *filter);

/* One thread's memory of answers. All zeros is empty. */
struct filter_cache {
	struct int_map by_symbol;
	struct text scratch;
};

void filter_cache_deinit(struct filter_cache *cache);

/* Tests just the TASK_FILTERS. `comm` is NULL if it is not known yet. */
bool row_filter_may_pass(const struct row_filter *filter, s32 pid, s32 tid, const char *comm);

bool row_filter_finds_substring(const struct row_filter *filter, const struct namer *namer,
				const struct place *place);

/* The kinds that reject the cell's point, as bits. */
u32 row_filter_rejects(const struct row_filter *filter, const struct cell *cell,
		       struct filter_cache *cache);
