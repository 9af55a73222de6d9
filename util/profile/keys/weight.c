/* The keys and fields for the numbers that hardware attaches to a sample. */
#include "profile/keys/field.h"
#include "profile/keys/key.h"

#include <elf.h>

#define WEIGHT_WIDTH 12
#define LATENCY_WIDTH 13
#define MEAN_WIDTH 8

/* A key that is the value of one facet. */
struct number {
	enum facet facet;
	const char *x86_title, *power_title; /* NULL for the usual one */
};

static u64 value_of(const struct cell *cell)
{
	const struct number *number = cell->key->detail;

	return cell_facet(cell, number->facet);
}

static struct identity identify_value(const struct cell *cell)
{
	const u64 value = value_of(cell);

	return (struct identity){ (u32)value, value };
}

#define VALUE_OF(which, ...)                                                                       \
	.needs.facets.exact = BIT(which),                                                          \
	.detail = &(const struct number){ .facet = (which), __VA_ARGS__ },                         \
	.narrow = (which) < FIRST_WIDE_FACET, .sorts_by = SORTS_BY_NUMBER,                         \
	.identify = identify_value

static const char *title_on(const struct key *key, u16 elf_machine)
{
	const struct number *number = key->detail;

	if (elf_machine == EM_X86_64 || elf_machine == EM_386)
		return number->x86_title ?: key->title;
	if (elf_machine == EM_PPC64 || elf_machine == EM_PPC)
		return number->power_title ?: key->title;
	return key->title;
}

static void format_each(const struct cell *cell, struct text *out)
{
	text_add_decimal(out, value_of(cell), 1);
}

static void format_total(const struct cell *cell, struct text *out)
{
	text_add_decimal(out, value_of(cell) * cell->samples, 1);
}

#define WEIGHT(...) VALUE_OF(__VA_ARGS__), .title_on = title_on, .order = cell_order_descending

const struct key key_local_weight = {
	.name = "local_weight",
	.title = "Local Weight",
	.help = "the sample's weight, such as a latency; recorded with -W",
	.min_width = WEIGHT_WIDTH,
	.format = format_each,
	WEIGHT(FACET_WEIGHT),
};

const struct key key_weight = {
	.name = "weight",
	.title = "Weight",
	.help = "the same, times the row's samples",
	.min_width = WEIGHT_WIDTH,
	.format = format_total,
	WEIGHT(FACET_WEIGHT),
};

const struct key key_local_ins_lat = {
	.name = "local_ins_lat",
	.title = "Local INSTR Latency",
	.help = "the second weight: the latency of the instruction",
	.min_width = LATENCY_WIDTH,
	.format = format_each,
	WEIGHT(FACET_WEIGHT2, .power_title = "Finish Cyc"),
};

const struct key key_ins_lat = {
	.name = "ins_lat",
	.title = "INSTR Latency",
	.help = "the same, times the row's samples",
	.min_width = LATENCY_WIDTH,
	.format = format_total,
	WEIGHT(FACET_WEIGHT2, .power_title = "Global Finish_cyc"),
};

const struct key key_local_p_stage_cyc = {
	.name = "local_p_stage_cyc",
	.title = "Local Pipeline Stage Cycle",
	.help = "the third weight: cycles to retire on x86, to dispatch on POWER",
	.min_width = LATENCY_WIDTH,
	.format = format_each,
	WEIGHT(FACET_WEIGHT3, .x86_title = "Local Retire Latency", .power_title = "Dispatch Cyc"),
};

const struct key key_p_stage_cyc = {
	.name = "p_stage_cyc",
	.title = "Pipeline Stage Cycle",
	.help = "the same, times the row's samples",
	.format = format_total,
	WEIGHT(FACET_WEIGHT3, .x86_title = "Retire Latency", .power_title = "Global Dispatch_cyc"),
};

const struct key key_local_retire_lat = {
	.name = "local_retire_lat",
	.title = "Local Pipeline Stage Cycle",
	.help = "another name for local_p_stage_cyc",
	.format = format_each,
	WEIGHT(FACET_WEIGHT3),
};

const struct key key_retire_lat = {
	.name = "retire_lat",
	.title = "Pipeline Stage Cycle",
	.help = "another name for p_stage_cyc",
	.format = format_total,
	WEIGHT(FACET_WEIGHT3),
};

static void format_page_size(const struct cell *cell, struct text *out)
{
	text_add_page_size(out, value_of(cell));
}

const struct key key_code_page_size = {
	.name = "code_page_size",
	.title = "Code Page Size",
	.help = "the size of the instruction's page; recorded with --code-page-size",
	.order = cell_order_ascending,
	.format = format_page_size,
	VALUE_OF(FACET_CODE_PAGE_SIZE),
};

const struct key key_data_page_size = {
	.name = "data_page_size",
	.title = "Data Page Size",
	.help = "--mem-mode: the size of the data's page; recorded with --data-page-size",
	.unit = UNIT_ACCESS,
	.min_width = MARK_WIDTH + ADDRESS_WIDTH,
	.order = cell_order_ascending,
	.format = format_page_size,
	VALUE_OF(FACET_DATA_PAGE_SIZE),
};

static void format_transaction(const struct cell *cell, struct text *out)
{
	static const char *const flags[] = { "EL ",    "TX ",  "SYNC ",	     "ASYNC ",
					     "RETRY ", "CON ", "CAP-WRITE ", "CAP-READ " };
	const u64 sync_or_async = BIT(2) | BIT(3);
	const u64 value = value_of(cell);
	const u8 abort_code = (u8)(value >> 32);

	for (unsigned bit = 0; bit < ARRAY_SIZE(flags); bit++)
		if (value & BIT(bit))
			text_add(out, flags[bit]);
	if (value && !(value & sync_or_async))
		text_add(out, "NEITHER ");
	if (abort_code)
		text_printf(out, ":%x", abort_code);
}

static u32 measure_transaction(const struct cell *cell)
{
	const u32 usual_width = 32;

	return value_of(cell) ? MAX(usual_width, cell_measure_text(cell)) : 0;
}

const struct key key_transaction = {
	.name = "transaction",
	.title = "Transaction",
	.help = "why a hardware transaction aborted; recorded with --transaction",
	.min_width = 27,
	.order = cell_order_descending,
	.format = format_transaction,
	.measure = measure_transaction,
	VALUE_OF(FACET_TRANSACTION),
};

static void format_nothing(const struct cell *cell UNUSED, struct text *out UNUSED)
{
}

/* A sample record has no room for this: perf knows it only while it decodes an Arm SPE trace. */
const struct key key_simd = {
	.name = "simd",
	.title = "Simd",
	.help = "empty, since only undecoded Arm SPE traces have it",
	.narrow = true,
	.min_width = 7,
	.identify = cell_identify_alike,
	.format = format_nothing,
};

static u64 first_weights(const struct namer *namer, const struct point *point,
			 struct cost cost UNUSED)
{
	return point_facet(namer, point, FACET_WEIGHT_SUM);
}

static u64 second_weights(const struct namer *namer, const struct point *point,
			  struct cost cost UNUSED)
{
	return point_facet(namer, point, FACET_WEIGHT2_SUM);
}

static u64 third_weights(const struct namer *namer, const struct point *point,
			 struct cost cost UNUSED)
{
	return point_facet(namer, point, FACET_WEIGHT3_SUM);
}

#define MEAN(heading, facet, function)                                                             \
	.title = (heading), .style = FIELD_MEAN, .width = MEAN_WIDTH, .needs.summed = BIT(facet),  \
	.amount = (function)
#define FIRST_MEAN MEAN("Weight1", FACET_WEIGHT_SUM, first_weights)
#define SECOND_MEAN MEAN("Weight2", FACET_WEIGHT2_SUM, second_weights)
#define THIRD_MEAN MEAN("Weight3", FACET_WEIGHT3_SUM, third_weights)

const struct field field_weight1 = { .name = "weight1", .help = "the mean weight", FIRST_MEAN };
const struct field field_weight2 = { .name = "weight2",
				     .help = "the mean second weight",
				     SECOND_MEAN };
const struct field field_weight3 = { .name = "weight3",
				     .help = "the mean third weight",
				     THIRD_MEAN };
const struct field field_ins_lat = { .name = "ins_lat", .help = "with -F, weight2", SECOND_MEAN };
const struct field field_retire_lat = { .name = "retire_lat",
					.help = "with -F, weight3",
					THIRD_MEAN };
const struct field field_p_stage_cyc = { .name = "p_stage_cyc",
					 .help = "with -F, weight3",
					 THIRD_MEAN };
