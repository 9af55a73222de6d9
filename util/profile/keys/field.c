#include "profile/keys/field.h"

#define SHARE_WIDTH 8
#define COUNT_WIDTH 12

const struct field field_overhead = {
	.name = "overhead",
	.title = "Overhead",
	.help = "the row's share of the event",
	.width = SHARE_WIDTH,
	.sum = SUM_PERIOD,
};

const struct field field_children = {
	.name = "overhead_children",
	.title = "Children",
	.help = "overhead, including all that the row's code called",
	.width = SHARE_WIDTH,
	.sum = SUM_CHILDREN,
	.with_children = true,
};

static u64 latency(const struct namer *namer, const struct point *point, struct cost cost UNUSED)
{
	return observation_latency(&namer->scan->layout, point->observation);
}

const struct field field_latency = {
	.name = "latency",
	.title = "Latency",
	.help = "the row's share of the elapsed time, if recorded with --latency",
	.width = SHARE_WIDTH,
	.needs.exact = BIT(FACET_PARALLELISM),
	.of_latency = true,
	.amount = latency,
};

const struct field field_latency_children = {
	.name = "latency_children",
	.title = "Latency",
	.help = "latency, including all that the row's code called",
	.width = SHARE_WIDTH - 1,
	.needs.exact = BIT(FACET_PARALLELISM),
	.with_children = true,
	.of_latency = true,
	.amount = latency,
};

static u64 period_in_mode(const struct namer *namer, const struct point *point, struct cost cost,
			  enum cpu_mode mode)
{
	return kind_mode(point_facet(namer, point, FACET_KIND)) == mode ? cost.period : 0;
}

static u64 system_period(const struct namer *namer, const struct point *point, struct cost cost)
{
	return period_in_mode(namer, point, cost, MODE_KERNEL);
}

static u64 user_period(const struct namer *namer, const struct point *point, struct cost cost)
{
	return period_in_mode(namer, point, cost, MODE_USER);
}

static u64 guest_system_period(const struct namer *namer, const struct point *point,
			       struct cost cost)
{
	return period_in_mode(namer, point, cost, MODE_GUEST_KERNEL);
}

static u64 guest_user_period(const struct namer *namer, const struct point *point, struct cost cost)
{
	return period_in_mode(namer, point, cost, MODE_GUEST_USER);
}

const struct field field_system = {
	.name = "overhead_sys",
	.title = "sys",
	.help = "the share that was in the kernel",
	.width = SHARE_WIDTH,
	.amount = system_period,
};

const struct field field_user = {
	.name = "overhead_us",
	.title = "usr",
	.help = "the share that was in user space",
	.width = SHARE_WIDTH,
	.amount = user_period,
};

static const struct field field_guest_system = {
	.name = "overhead_guest_sys",
	.title = "guest sys",
	.help = "always 0, since the samples of guests get no row",
	.width = SHARE_WIDTH + 1,
	.amount = guest_system_period,
};

static const struct field field_guest_user = {
	.name = "overhead_guest_us",
	.title = "guest usr",
	.help = "likewise",
	.width = SHARE_WIDTH + 1,
	.amount = guest_user_period,
};

const struct field field_samples = {
	.name = "sample",
	.title = "Samples",
	.help = "the number of samples",
	.style = FIELD_COUNT,
	.width = COUNT_WIDTH,
	.sum = SUM_SAMPLES,
};

const struct field field_period = {
	.name = "period",
	.title = "Period",
	.help = "the sum of their periods",
	.style = FIELD_COUNT,
	.width = COUNT_WIDTH,
	.sum = SUM_PERIOD,
};

const struct field *const all_fields[] = {
	&field_overhead,
	&field_latency,
	&field_system,
	&field_user,
	&field_guest_system,
	&field_guest_user,
	&field_children,
	&field_latency_children,
	&field_samples,
	&field_period,
	&field_weight1,
	&field_weight2,
	&field_weight3,
	&field_ins_lat,
	&field_retire_lat,
	&field_p_stage_cyc,
	&field_op,
	&field_cache,
	&field_memory,
	&field_snoop,
	&field_dtlb,
	&field_branch_predicted,
	&field_branch_abort,
	&field_branch_cycles,
	NULL,
};
