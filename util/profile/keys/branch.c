/* The keys of branch mode. Those for the two ends are the keys of code, moved there. */
#include "profile/keys/blocks.h"

struct end {
	enum site site;
	const struct key *like;
};

#define TARGET_FUNCTION (BIT(FACET_DSO) | BIT(FACET_FUNCTION))
#define TARGET_ADDRESSES (BIT(FACET_ADDRESS) | BIT(FACET_IP))
#define SOURCE_FUNCTION (BIT(FACET_FROM_DSO) | BIT(FACET_FROM_FUNCTION))
#define SOURCE_ADDRESSES (BIT(FACET_FROM_ADDRESS) | BIT(FACET_FROM_IP))
#define SOURCE_CODE (BIT(FACET_FROM_DSO) | BIT(FACET_FROM_ADDRESS))

/* Missing names are judged by the targets, so whatever needs symbols needs theirs. */
#define NEEDS_SYMBOLS(exact_facets, first_facets)                                                  \
	.needs.facets.exact = TARGET_FUNCTION | (exact_facets),                                    \
	.needs.facets.first = BIT(FACET_ADDRESS) | (first_facets), .needs.symbols = true

static struct cell at_end(const struct cell *cell, struct point *storage)
{
	const struct end *end = cell->key->detail;

	return cell_at(cell, end->like, end->site, storage);
}

static struct identity identify_end(const struct cell *cell)
{
	struct point point;
	const struct cell end = at_end(cell, &point);

	return end.key->identify(&end);
}

static struct sort_value order_end(const struct cell *cell)
{
	struct point point;
	const struct cell end = at_end(cell, &point);

	return end.key->order(&end);
}

static void format_end(const struct cell *cell, struct text *out)
{
	struct point point;
	const struct cell end = at_end(cell, &point);

	end.key->format(&end, out);
}

static u32 measure_end(const struct cell *cell)
{
	struct point point;
	const struct cell end = at_end(cell, &point);

	return end.key->measure(&end);
}

#define END(which, key)                                                                            \
	.unit = UNIT_BRANCH, .detail = &(const struct end){ which, &(key) },                       \
	.identify = identify_end

#define DSO_AT(which)                                                                              \
	END(which, key_dso), .narrow = true, .sorts_by = SORTS_BY_TEXT | SORTS_TEXT_BACKWARDS,     \
			     .order = order_end, .format = format_end, .measure = measure_end

const struct key key_dso_from = {
	.name = "dso_from",
	.title = "Source Shared Object",
	.help = "branch mode: the DSO that a branch leaves",
	.needs.facets = { .exact = BIT(FACET_FROM_DSO), .first = BIT(FACET_FROM_ADDRESS) },
	DSO_AT(SITE_FROM),
};

const struct key key_dso_to = {
	.name = "dso_to",
	.title = "Target Shared Object",
	.help = "branch mode: the DSO that it enters",
	.needs.facets = { .exact = BIT(FACET_DSO), .first = BIT(FACET_ADDRESS) },
	DSO_AT(SITE_OWN),
};

/* Functions go by their place rather than their name, and before addresses without one. */
static struct sort_value order_function(const struct cell *cell)
{
	struct point storage;
	const struct point *point = at_end(cell, &storage).point;
	const struct symbol *symbol = point->place.symbol;

	return (struct sort_value){
		symbol ? "" : NULL,
		signed_order((s64)(symbol ? symbol->start : point_ip(cell->namer, point))),
	};
}

static void format_function(const struct cell *cell, struct text *out)
{
	struct point point;
	const struct cell end = at_end(cell, &point);
	const struct place *place = &end.point->place;

	/* What is in neither space can only be the hypervisor's, as perf sees it. */
	cell_add_symbol(&end, out, place->dso == DSO_UNMAPPED_ID ? 'H' : mode_mark(place->mode),
			place->address);
}

#define SYMBOL_AT(which)                                                                           \
	END(which, key_symbol), .sorts_by = SORTS_BY_TEXT | SORTS_BY_NUMBER,                       \
				.order = order_function, .format = format_function,                \
				.measure = measure_end

const struct key key_symbol_from = {
	.name = "symbol_from",
	.title = "Source Symbol",
	.help = "branch mode: the function that a branch leaves",
	NEEDS_SYMBOLS(SOURCE_FUNCTION, SOURCE_ADDRESSES),
	SYMBOL_AT(SITE_FROM),
};

const struct key key_symbol_to = {
	.name = "symbol_to",
	.title = "Target Symbol",
	.help = "branch mode: the function that it enters",
	NEEDS_SYMBOLS(0, TARGET_ADDRESSES),
	SYMBOL_AT(SITE_OWN),
};

static struct sort_value order_instruction(const struct cell *cell)
{
	struct point point;
	const struct cell end = at_end(cell, &point);

	return (struct sort_value){ key_dso.order(&end).text,
				    signed_order((s64)point_ip(cell->namer, end.point)) };
}

static void format_instruction(const struct cell *cell, struct text *out)
{
	struct point point;
	struct cell end = at_end(cell, &point);
	const struct place *place = &end.point->place;

	end.style.verbose = false;
	key_symbol.format(&end, out);
	if (place->symbol && place->address != place->symbol->start) {
		text_add(out, "+0x");
		text_add_hex(out, place->address - place->symbol->start, 1);
	}
}

/* As with `symoff`, offsets may overflow the column. */
static u32 measure_instruction(const struct cell *cell)
{
	struct point point;
	struct cell end = at_end(cell, &point);

	end.style.verbose = false;
	return key_symbol.measure(&end);
}

#define INSTRUCTION_AT(which)                                                                      \
	END(which, key_symoff),                                                                    \
		.sorts_by = SORTS_BY_TEXT | SORTS_TEXT_BACKWARDS | SORTS_BY_NUMBER,                \
		.order = order_instruction, .format = format_instruction,                          \
		.measure = measure_instruction

const struct key key_addr_from = {
	.name = "addr_from",
	.title = "Source Address",
	.help = "branch mode: the branch instruction",
	NEEDS_SYMBOLS(SOURCE_CODE, SOURCE_ADDRESSES),
	INSTRUCTION_AT(SITE_FROM),
};

const struct key key_addr_to = {
	.name = "addr_to",
	.title = "Target Address",
	.help = "branch mode: the instruction that it leads to",
	NEEDS_SYMBOLS(FACETS_OF_CODE, TARGET_ADDRESSES),
	INSTRUCTION_AT(SITE_OWN),
};

#define LINE_AT(which)                                                                             \
	END(which, key_srcline), .needs.lines = true, .narrow = true, .sorts_by = SORTS_BY_TEXT,   \
				 .order = order_end, .format = format_end, .measure = measure_end

const struct key key_srcline_from = {
	.name = "srcline_from",
	.title = "From Source:Line",
	.help = "branch mode: the source line of a branch",
	NEEDS_SYMBOLS(SOURCE_CODE, 0),
	LINE_AT(SITE_FROM),
};

const struct key key_srcline_to = {
	.name = "srcline_to",
	.title = "To Source:Line",
	.help = "branch mode: the source line of its target",
	NEEDS_SYMBOLS(FACETS_OF_CODE, 0),
	LINE_AT(SITE_OWN),
};

/* For keys whose identity is an index into the texts that are their detail. */
static void format_choice(const struct cell *cell, struct text *out)
{
	const char *const *texts = cell->key->detail;

	cell_add_name(cell, out, out->count, texts[cell->key->identify(cell).id]);
}

static bool has_flag(const struct cell *cell, u64 flag)
{
	return cell_facet(cell, FACET_BRANCH_FLAGS) & flag;
}

static struct identity identify_mispredict(const struct cell *cell)
{
	return (struct identity){ .id = has_flag(cell, BRANCH_PREDICTED)      ? 0
					: has_flag(cell, BRANCH_MISPREDICTED) ? 1
									      : 2 };
}

static struct identity identify_in_tx(const struct cell *cell)
{
	return (struct identity){ .id = has_flag(cell, BRANCH_IN_TRANSACTION) };
}

static struct identity identify_abort(const struct cell *cell)
{
	return (struct identity){ .id = has_flag(cell, BRANCH_ABORT) };
}

#define FLAG_SHOWN_AS(...)                                                                         \
	.unit = UNIT_BRANCH, .needs.facets.exact = BIT(FACET_BRANCH_FLAGS), .narrow = true,        \
	.detail = (const char *const[]){ __VA_ARGS__ }, .sorts_by = SORTS_BY_NUMBER,               \
	.order = cell_order_ascending, .format = format_choice

const struct key key_mispredict = {
	.name = "mispredict",
	.title = "Branch Mispredicted",
	.help = "branch mode: Y or N, or N/A if the CPU did not say",
	.identify = identify_mispredict,
	FLAG_SHOWN_AS("N", "Y", "N/A"),
};

const struct key key_in_tx = {
	.name = "in_tx",
	.title = "Branch in transaction",
	.help = "branch mode: T within a hardware transaction",
	.identify = identify_in_tx,
	FLAG_SHOWN_AS(".", "T"),
};

const struct key key_abort = {
	.name = "abort",
	.title = "Transaction abort",
	.help = "branch mode: A if the branch aborts one",
	.identify = identify_abort,
	FLAG_SHOWN_AS(".", "A"),
};

static struct identity identify_cycles(const struct cell *cell)
{
	return (struct identity){ .id = cell_facet(cell, FACET_CYCLES) };
}

static void format_cycles(const struct cell *cell, struct text *out)
{
	const u32 cycles = identify_cycles(cell).id;

	if (cycles)
		text_add_decimal(out, cycles, 1);
	else
		text_add_char(out, '-');
}

const struct key key_cycles = {
	.name = "cycles",
	.title = "Basic Block Cycles",
	.help = "branch mode: the cycles since the branch before",
	.unit = UNIT_BRANCH,
	.needs.facets.exact = BIT(FACET_CYCLES),
	.narrow = true,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_cycles,
	.order = cell_order_descending,
	.format = format_cycles,
};

#define IPC_TITLE "IPC   [IPC Coverage]"

static void format_ipc(const struct cell *cell, struct text *out)
{
	const struct point *point = cell->point;

	if (!point->place.symbol) {
		text_add_char(out, '-');
		return;
	}

	const struct throughput throughput =
		blocks_throughput(cell->blocks, point_event(cell->namer, point), &point->place);
	text_printf(out, "%-5.2f [%5.1f%%]", throughput.instructions_per_cycle,
		    throughput.coverage);
}

const struct key key_ipc_lbr = {
	.name = "ipc_lbr",
	.title = IPC_TITLE,
	.help = "branch mode: the target function, shown as its instructions per cycle",
	NEEDS_SYMBOLS(BLOCK_FACETS, TARGET_ADDRESSES),
	.needs.facets.summed = BLOCK_SUMS,
	END(SITE_OWN, key_symbol),
	.sorts_by = SORTS_BY_TEXT | SORTS_BY_NUMBER,
	.order = order_function,
	.format = format_ipc,
};

static void format_no_ipc(const struct cell *cell UNUSED, struct text *out)
{
	text_add(out, "-      -");
}

const struct key key_ipc_null = {
	.name = "ipc_null",
	.title = IPC_TITLE,
	.help = "dashes, where ipc_lbr would be",
	.narrow = true,
	.identify = cell_identify_alike,
	.format = format_no_ipc,
};
