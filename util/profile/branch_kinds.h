/* How many branches were of each kind, for recordings made with `-j save_type`. */
#pragma once

#include "session/sample.h"

/* The hardware's types, and then those behind its escape code. */
#define BRANCH_TYPES 32
#define BRANCH_TYPE_CONDITIONAL 1
#define BRANCH_TYPE_ESCAPE 15
#define FIRST_FURTHER_TYPE 16

struct branch_kinds {
	u64 total; /* those that have a type */
	u64 by_type[BRANCH_TYPES];
	u64 forward, backward;	  /* conditional ones */
	u64 across_4k, across_2m; /* by the largest page that they leave */
};

/* An index into `by_type`. */
static inline unsigned branch_type_index(u64 flags)
{
	return BRANCH_TYPE(flags) == BRANCH_TYPE_ESCAPE
		       ? FIRST_FURTHER_TYPE + BRANCH_FURTHER_TYPE(flags)
		       : BRANCH_TYPE(flags);
}

static inline void branch_kinds_count(struct branch_kinds *kinds, const struct branch *branch)
{
	const unsigned type = BRANCH_TYPE(branch->flags);
	const u64 changed = branch->from ^ branch->to;

	if (!type || !branch->from)
		return;
	kinds->total++;
	kinds->by_type[branch_type_index(branch->flags)]++;
	kinds->forward += type == BRANCH_TYPE_CONDITIONAL && branch->to > branch->from;
	kinds->backward += type == BRANCH_TYPE_CONDITIONAL && branch->to <= branch->from;
	kinds->across_4k += changed >= BIT(12) && changed < BIT(21);
	kinds->across_2m += changed >= BIT(21);
}

void branch_kinds_add(struct branch_kinds *sum, const struct branch_kinds *kinds);

/* `type` is an index into `by_type`. */
const char *branch_type_name(unsigned type, u16 elf_machine);
