/* Lines of JIT code, from the tables that a runtime writes into its jitdump. */
#pragma once

#include "symbols/jit/jitdump.h"
#include "symbols/source/source.h"

/* Answers the queries whose indexes are in `items`, which it reorders. Allocates in `arena`. */
void answer_from_jitdump(const struct jitdump *dump, struct sort_item *items, size_t count,
			 struct source_query *queries, struct arena *arena);
