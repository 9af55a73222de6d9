/* Answering the queries that fall into one compilation unit. Private to source.c. */
#pragma once

#include "base/sort.h"
#include "symbols/dwarf/split.h"
#include "symbols/source/source.h"

/* What one worker keeps. All zeros is the initial state. */
struct source_worker {
	struct arena answers;
	struct pool raw_names;
	string_vector demangled; /* by id in raw_names */
};

void source_worker_deinit(struct source_worker *worker);

struct unit_request {
	struct code_unit unit;
	struct split_finder *finder;
	enum source_detail detail;
	bool demangle;
	const struct sort_item *items; /* ascending ELF addresses, with indexes into `queries` */
	size_t count;
	struct source_query *queries;
};

/* What kept a unit's answers from being whole. */
struct unit_faults {
	const char *missing_file; /* a .dwo or dwz file that was needed; else NULL */
	bool is_damaged;
};

struct unit_faults answer_unit(struct source_worker *worker, struct unit_request *request);
