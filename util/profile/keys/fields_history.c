/* What the branches in the histories of a row add up to. */
#include "profile/keys/field.h"

static struct branch_sums sums_of(const struct namer *namer, const struct point *point)
{
	const struct observations *part = point->part;
	const u32 observation = tally_id_of(&part->tally, point->observation);
	struct branch_sums sum = { 0 };

	for (size_t age = point_facet(namer, point, FACET_HISTORY_LENGTH); age--;)
		branch_sums_add(&sum, history_sums_of(&part->history_sums, observation, age));
	return sum;
}

static u64 branches(const struct namer *namer, const struct point *point, struct cost cost)
{
	return point_facet(namer, point, FACET_HISTORY_LENGTH) * cost.samples;
}

static u64 predicted(const struct namer *namer, const struct point *point, struct cost cost UNUSED)
{
	return sums_of(namer, point).predicted;
}

static u64 aborts(const struct namer *namer, const struct point *point, struct cost cost UNUSED)
{
	return sums_of(namer, point).aborts;
}

static u64 cycles(const struct namer *namer, const struct point *point, struct cost cost UNUSED)
{
	return sums_of(namer, point).cycles;
}

const struct field field_branch_predicted = {
	.name = "callchain_branch_predicted",
	.title = "Predicted",
	.help = "--branch-history: the share of the row's branches that were predicted",
	.style = FIELD_FIGURE,
	.needs.exact = BIT(FACET_HISTORY_LENGTH),
	.amount = predicted,
	.per = branches,
	.in_percent = true,
};

const struct field field_branch_abort = {
	.name = "callchain_branch_abort",
	.title = "Abort",
	.help = "--branch-history: how many of them aborted a transaction",
	.style = FIELD_FIGURE,
	.needs.exact = BIT(FACET_HISTORY_LENGTH),
	.amount = aborts,
};

const struct field field_branch_cycles = {
	.name = "callchain_branch_cycles",
	.title = "Cycles",
	.help = "--branch-history: their mean cycles",
	.style = FIELD_FIGURE,
	.needs.exact = BIT(FACET_HISTORY_LENGTH),
	.amount = cycles,
	.per = branches,
};
