/* The keys that say which memory was accessed. */
#include "base/escape.h"
#include "profile/keys/key.h"

#define USUAL_LINE_SIZE 64
#define DATA_PLACE (BIT(FACET_DATA_DSO) | BIT(FACET_DATA_ADDRESS))

static u32 data_name_id(const struct cell *cell)
{
	return cell->namer->dsos[cell_facet(cell, FACET_DATA_DSO)].name_id;
}

/* A variable is followed by the offset of `address`, which is within its DSO. */
static void add_variable(const struct cell *cell, struct text *out, char mark, u64 address,
			 u64 shown_address)
{
	const struct symbol *symbol = cell->point->place.symbol;

	cell_add_symbol(cell, out, mark, shown_address);
	if (!symbol || symbol->type != STT_OBJECT)
		return;
	text_add(out, address < symbol->start ? "-0x" : "+0x");
	text_add_hex(out, MAX(address, symbol->start) - MIN(address, symbol->start), 1);
}

static void format_exact(const struct cell *cell, struct text *out)
{
	const struct place *place = &cell->point->place;

	add_variable(cell, out, mode_mark(place->mode), place->address,
		     point_ip(cell->namer, cell->point));
}

/* With room for the longest offset. */
static u32 measure_exact(const struct cell *cell)
{
	const bool has_room = cell->style.verbose || !cell->point->place.symbol;

	return key_symbol.measure(cell) + (has_room ? 0 : ADDRESS_WIDTH);
}

/* Processes may have different files at one address. */
static struct identity identify_daddr(const struct cell *cell)
{
	return (struct identity){ data_name_id(cell),
				  hash_mix(hash_mix(0, cell_facet(cell, FACET_DATA_IP)),
					   cell_facet(cell, FACET_DATA_ADDRESS)) };
}

static struct sort_value order_daddr(const struct cell *cell)
{
	return (struct sort_value){ .number = signed_order((s64)cell_facet(cell, FACET_DATA_IP)) };
}

static void format_daddr(const struct cell *cell, struct text *out)
{
	struct point point;
	const struct cell data = cell_at(cell, &key_symbol, SITE_DATA, &point);

	format_exact(&data, out);
}

static u32 measure_daddr(const struct cell *cell)
{
	struct point point;
	const struct cell data = cell_at(cell, &key_symbol, SITE_DATA, &point);

	return measure_exact(&data);
}

const struct key key_symbol_daddr = {
	.name = "symbol_daddr",
	.title = "Data Symbol",
	.help = "--mem-mode: the address of the data, in its variable if it has one",
	.unit = UNIT_ACCESS,
	.needs.facets.exact = DATA_PLACE | BIT(FACET_DATA_IP),
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_daddr,
	.order = order_daddr,
	.format = format_daddr,
	.measure = measure_daddr,
};

static struct identity identify_iaddr(const struct cell *cell)
{
	const struct place *place = &cell->point->place;

	return (struct identity){ cell->namer->dsos[place->dso].name_id,
				  hash_mix(hash_mix(0, cell_facet(cell, FACET_IP)),
					   place->address) };
}

static struct sort_value order_iaddr(const struct cell *cell)
{
	return key_addr.order(cell);
}

const struct key key_symbol_iaddr = {
	.name = "symbol_iaddr",
	.title = "Code Symbol",
	.help = "--mem-mode: the instruction, shown as its function",
	.unit = UNIT_ACCESS,
	.needs = { .facets.exact = FACETS_OF_CODE | BIT(FACET_IP), .symbols = true },
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_iaddr,
	.order = order_iaddr,
	.format = format_exact,
	.measure = measure_exact,
};

static const char *data_dso_name(const struct cell *cell)
{
	return cell->namer->dsos[cell_facet(cell, FACET_DATA_DSO)].name;
}

static bool is_mapped(const struct cell *cell)
{
	return cell_facet(cell, FACET_DATA_DSO) != DSO_UNMAPPED_ID;
}

static struct identity identify_data_dso(const struct cell *cell)
{
	return (struct identity){ .id = data_name_id(cell) };
}

static struct sort_value order_data_dso(const struct cell *cell)
{
	return (struct sort_value){ .text = is_mapped(cell) ? data_dso_name(cell) : NULL };
}

static void format_data_dso(const struct cell *cell, struct text *out)
{
	cell_add_name(cell, out, out->count, data_dso_name(cell));
}

static u32 measure_data_dso(const struct cell *cell)
{
	return is_mapped(cell) || cell->style.tight ? escaped_length(data_dso_name(cell))
						    : ADDRESS_DIGITS;
}

const struct key key_dso_daddr = {
	.name = "dso_daddr",
	.title = "Data Object",
	.help = "--mem-mode: the mapping that holds the data",
	.unit = UNIT_ACCESS,
	.needs.facets.exact = BIT(FACET_DATA_DSO),
	.narrow = true,
	.sorts_by = SORTS_BY_TEXT | SORTS_TEXT_BACKWARDS,
	.identify = identify_data_dso,
	.order = order_data_dso,
	.format = format_data_dso,
	.measure = measure_data_dso,
};

/* The address within the DSO at which the line starts, on the machine that was recorded. */
static u64 line_of(const struct cell *cell)
{
	const u64 size = point_machine(cell->point)->header->cache_line_size ?: USUAL_LINE_SIZE;

	return cell_facet(cell, FACET_DATA_ADDRESS) / size * size;
}

static struct identity identify_line(const struct cell *cell)
{
	const bool is_private = cell_facet(cell, FACET_DATA_SHARING) == SHARING_NONE;

	return (struct identity){
		cell_facet(cell, FACET_DATA_DSO),
		hash_mix(hash_mix(0, is_private ? cell_facet(cell, FACET_PID) : 0), line_of(cell)),
	};
}

/* The kernel's lines come first, and in each space those that are mapped. */
static struct sort_value order_line(const struct cell *cell)
{
	static const char *const groups[2][2] = { { "3", "2" }, { "1", "0" } };
	const enum cpu_mode mode =
		mode_of_dso(cell->namer, cell_facet(cell, FACET_DATA_DSO), cell->point->place.mode);

	return (struct sort_value){ groups[mode == MODE_KERNEL][is_mapped(cell)], line_of(cell) };
}

static void format_line(const struct cell *cell, struct text *out)
{
	struct point point;
	const struct cell data = cell_at(cell, &key_symbol, SITE_DATA, &point);
	const bool is_shared = cell_facet(cell, FACET_DATA_SHARING) == SHARING_MEMORY;
	const char mark = !is_mapped(cell) ? 'X' : is_shared ? 's' : mode_mark(point.place.mode);

	add_variable(&data, out, mark, line_of(cell), line_of(cell));
}

static u32 measure_line(const struct cell *cell)
{
	struct point point;
	const struct cell data = cell_at(cell, &key_symbol, SITE_DATA, &point);

	return measure_exact(&data) + !!point.place.symbol;
}

const struct key key_dcacheline = {
	.name = "dcacheline",
	.title = "Data Cacheline",
	.help = "--mem-mode: the cache line of the data",
	.unit = UNIT_ACCESS,
	.needs.facets.exact = DATA_PLACE | BIT(FACET_DATA_SHARING) | BIT(FACET_PID),
	.sorts_by = SORTS_BY_TEXT | SORTS_BY_NUMBER,
	.identify = identify_line,
	.order = order_line,
	.format = format_line,
	.measure = measure_line,
};

static struct identity identify_physical(const struct cell *cell)
{
	return (struct identity){ .number = cell_facet(cell, FACET_PHYSICAL_ADDRESS) };
}

static void format_physical(const struct cell *cell, struct text *out)
{
	cell_add_mark(cell, out, mode_mark(cell->point->place.mode));
	text_printf(out, "%#.*" PRIx64, ADDRESS_DIGITS, cell_facet(cell, FACET_PHYSICAL_ADDRESS));
}

const struct key key_phys_daddr = {
	.name = "phys_daddr",
	.title = "Data Physical Address",
	.help = "--mem-mode: its physical address; recorded with --phys-data",
	.unit = UNIT_ACCESS,
	.needs.facets.exact = BIT(FACET_PHYSICAL_ADDRESS),
	.min_width = MARK_WIDTH + ADDRESS_WIDTH,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_physical,
	.order = cell_order_ascending,
	.format = format_physical,
};
