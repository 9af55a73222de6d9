/* The keys that say when a sample was taken, and what else was running then. */
#include "profile/keys/key.h"

#define MICROSECOND_WIDTH 12
#define NANOSECOND_WIDTH 16

static u64 bucket_of(const struct cell *cell)
{
	return cell_facet(cell, FACET_TIME);
}

static struct identity identify_time(const struct cell *cell)
{
	return (struct identity){ .number = bucket_of(cell) };
}

static void format_time(const struct cell *cell, struct text *out)
{
	text_add_seconds(out, bucket_of(cell), cell->namer->options.nanoseconds);
}

static u32 measure_time(const struct cell *cell)
{
	const u32 usual = cell->namer->options.nanoseconds ? NANOSECOND_WIDTH : MICROSECOND_WIDTH;
	const u32 own = cell_measure_text(cell);

	return MAX(usual, own);
}

const struct key key_time = {
	.name = "time",
	.title = "Time",
	.help = "the start of the sample's span of --time-quantum",
	.needs.facets.exact = BIT(FACET_TIME),
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_time,
	.order = cell_order_ascending,
	.format = format_time,
	.measure = measure_time,
};

static struct identity identify_parallelism(const struct cell *cell)
{
	return (struct identity){ .id = cell_facet(cell, FACET_PARALLELISM) };
}

static void format_parallelism(const struct cell *cell, struct text *out)
{
	text_add_decimal_right(out, identify_parallelism(cell).id, cell->width);
}

const struct key key_parallelism = {
	.name = "parallelism",
	.title = "Parallelism",
	.help = "the number of tasks that were running, if recorded with --latency",
	.needs.facets.exact = BIT(FACET_PARALLELISM),
	.narrow = true,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_parallelism,
	.order = cell_order_ascending,
	.format = format_parallelism,
};
