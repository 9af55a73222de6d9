/* The kinds of branches, in recordings made with `-j save_type`. One branch may be of several. */
#pragma once

#include "session/format/sample.h"

/* First the hardware's types, and then those behind its escape code. */
enum branch_kind {
	KIND_CONDITIONAL = 1,
	KIND_ESCAPE = 15,
	FIRST_FURTHER_KIND,
	BRANCH_TYPES = 32,
	KIND_FORWARD = BRANCH_TYPES, /* conditional */
	KIND_BACKWARD,
	KIND_ACROSS_4K, /* a branch is only of the larger of these that applies */
	KIND_ACROSS_2M,
	BRANCH_KINDS,
};

static inline enum branch_kind branch_type_index(u64 flags)
{
	return BRANCH_TYPE(flags) == KIND_ESCAPE ? FIRST_FURTHER_KIND + BRANCH_FURTHER_TYPE(flags)
						 : BRANCH_TYPE(flags);
}

/* As bits; none if the branch has no type. */
static inline u64 branch_kinds_of(const struct branch *branch)
{
	const unsigned type = BRANCH_TYPE(branch->flags);
	const u64 changed = branch->from ^ branch->to;

	if (!type || !branch->from)
		return 0;

	u64 kinds = BIT(branch_type_index(branch->flags));
	if (type == KIND_CONDITIONAL)
		kinds |= BIT(branch->to > branch->from ? KIND_FORWARD : KIND_BACKWARD);
	if (changed >= BIT(12))
		kinds |= BIT(changed >= BIT(21) ? KIND_ACROSS_2M : KIND_ACROSS_4K);
	return kinds;
}

struct branch_kinds {
	u64 counts[BRANCH_KINDS];
};

static inline void branch_kinds_count(struct branch_kinds *kinds, const struct branch *branch)
{
	for (u64 rest = branch_kinds_of(branch); rest; rest &= rest - 1)
		kinds->counts[__builtin_ctzll(rest)]++;
}

const char *branch_kind_name(enum branch_kind kind, u16 elf_machine);

/* For a branch's flags. The first is empty, and the second NULL, if that was not recorded. */
const char *branch_type_name(u64 flags, u16 elf_machine);
const char *branch_speculation_name(u64 flags);
