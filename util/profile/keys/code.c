/* The keys that say which code was running. */
#include "base/escape.h"
#include "profile/keys/key.h"
#include "profile/naming/stack_names.h"

#define SOURCE_LETTER_WIDTH 3

#define NEEDS_SYMBOLS .facets.exact = FACETS_OF_CODE, .symbols = true

static const struct place *place_of(const struct cell *cell)
{
	return &cell->point->place;
}

static const struct named_dso *dso_of(const struct cell *cell)
{
	return &cell->namer->dsos[place_of(cell)->dso];
}

void cell_add_mark(const struct cell *cell, struct text *out, char mark)
{
	if (!cell->style.bare)
		text_append(out, (char[]){ '[', mark, ']', ' ' }, MARK_WIDTH);
}

static struct identity identify_dso(const struct cell *cell)
{
	return (struct identity){ .id = dso_of(cell)->name_id };
}

static struct sort_value order_dso(const struct cell *cell)
{
	return (struct sort_value){ .text = place_of(cell)->dso == DSO_UNMAPPED_ID
						    ? NULL
						    : dso_of(cell)->name };
}

static void format_dso(const struct cell *cell, struct text *out)
{
	cell_add_name(cell, out, out->count, dso_of(cell)->name);
}

/* perf keeps room for an address beside any row that has no symbol. */
static u32 measure_dso(const struct cell *cell)
{
	const struct place *place = place_of(cell);
	const size_t width = escaped_length(dso_of(cell)->name);

	if (MAX(width, cell->widest) >= ADDRESS_DIGITS || cell->style.tight || place->symbol ||
	    namer_symbol(cell->namer, place->dso, place->address))
		return width;
	return ADDRESS_DIGITS;
}

const struct key key_dso = {
	.name = "dso",
	.title = "Shared Object",
	.help = "the program, library or module",
	.needs.facets = { .exact = BIT(FACET_DSO), .first = BIT(FACET_ADDRESS) },
	.of_code = true,
	.narrow = true,
	.sorts_by = SORTS_BY_TEXT,
	.identify = identify_dso,
	.order = order_dso,
	.format = format_dso,
	.measure = measure_dso,
};

static struct identity identify_symbol(const struct cell *cell)
{
	return place_identity(cell->namer, place_of(cell));
}

static struct sort_value order_symbol(const struct cell *cell)
{
	return (struct sort_value){ .text = place_function(cell->namer, place_of(cell)) };
}

void cell_add_symbol(const struct cell *cell, struct text *out, char mark, u64 address)
{
	const struct place *place = place_of(cell);
	const char *function = place_function(cell->namer, place);
	const size_t start = out->count;

	if (cell->style.verbose)
		text_printf(out, "%-#*" PRIx64 " %c ", ADDRESS_WIDTH, address,
			    symtab_source_letter(namer_symtab(cell->namer, place->dso)));
	cell_add_mark(cell, out, mark);
	if (function)
		cell_add_name(cell, out, start, function);
	else
		text_add_prefixed_hex(out, address, ADDRESS_DIGITS);
	if (place->inlined && !cell->namer->options.stable_names)
		text_add(out, " (inlined)");
}

static void format_symbol(const struct cell *cell, struct text *out)
{
	cell_add_symbol(cell, out, mode_mark(place_of(cell)->mode), place_of(cell)->address);
}

static u32 measure_symbol(const struct cell *cell)
{
	const char *function = place_function(cell->namer, place_of(cell));
	const u32 lead = cell->style.verbose ? ADDRESS_WIDTH + SOURCE_LETTER_WIDTH : 0;

	return MARK_WIDTH + (function ? lead + escaped_length(function) : ADDRESS_WIDTH);
}

const struct key key_symbol = {
	.name = "symbol",
	.title = "Symbol",
	.help = "the function, or the address if it has no name",
	.needs = { NEEDS_SYMBOLS },
	.of_code = true,
	.sorts_by = SORTS_BY_TEXT,
	.identify = identify_symbol,
	.order = order_symbol,
	.format = format_symbol,
	.measure = measure_symbol,
};

static struct identity identify_symoff(const struct cell *cell)
{
	struct identity identity = identify_symbol(cell);

	if (place_of(cell)->symbol)
		identity.number = hash_mix(hash_mix(0, identity.number), place_of(cell)->address);
	return identity;
}

static struct sort_value order_symoff(const struct cell *cell)
{
	return (struct sort_value){ order_symbol(cell).text,
				    ~signed_order((s64)place_of(cell)->address) };
}

static void format_symoff(const struct cell *cell, struct text *out)
{
	const struct place *place = place_of(cell);

	cell_add_mark(cell, out, mode_mark(place->mode));
	if (!place->symbol) {
		text_add_prefixed_hex(out, place->address,
				      cell->width > MARK_WIDTH ? cell->width - MARK_WIDTH : 1);
		return;
	}
	text_add_escaped(out, place_function(cell->namer, place));
	text_add(out, "+0x");
	text_add_hex(out, place->address - place->symbol->start, 1);
}

const struct key key_symoff = {
	.name = "symoff",
	.title = "Symbol Offset",
	.help = "the instruction, as an offset into its function",
	.needs = { NEEDS_SYMBOLS },
	.of_code = true,
	.sorts_by = SORTS_BY_TEXT | SORTS_BY_NUMBER,
	.identify = identify_symoff,
	.order = order_symoff,
	.format = format_symoff,
};

/* A frame has no absolute address of its own, since processes that load a DSO apart share it. */
static u64 absolute_address(const struct cell *cell)
{
	if (cell->point->place.is_caller)
		return place_of(cell)->address;
	return cell_facet(cell, FACET_IP);
}

static struct identity identify_addr(const struct cell *cell)
{
	return (struct identity){ place_of(cell)->is_caller ? dso_of(cell)->name_id + 1 : 0,
				  absolute_address(cell) };
}

static struct sort_value order_addr(const struct cell *cell)
{
	return (struct sort_value){ .number = signed_order((s64)absolute_address(cell)) };
}

static void format_addr(const struct cell *cell, struct text *out)
{
	text_add_prefixed_hex(out, absolute_address(cell), 1);
}

const struct key key_addr = {
	.name = "addr",
	.title = "Address",
	.help = "the absolute address of the instruction",
	.needs.facets.exact = BIT(FACET_IP),
	.of_code = true,
	.min_width = ADDRESS_WIDTH,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_addr,
	.order = order_addr,
	.format = format_addr,
};

/* For keys whose identity is a size, with id 1 if it is known. */
static void format_size(const struct cell *cell, struct text *out)
{
	const struct identity size = cell->key->identify(cell);
	const size_t start = out->count;

	if (size.id)
		text_add_decimal(out, size.number, 1);
	else
		text_add(out, "unknown");
	text_align_right(out, start, cell->width);
}

static struct identity identify_symbol_size(const struct cell *cell)
{
	const struct symbol *symbol = place_of(cell)->symbol;

	return (struct identity){ !!symbol, symbol ? symbol->end - symbol->start : 0 };
}

const struct key key_symbol_size = {
	.name = "symbol_size",
	.title = "Symbol size",
	.help = "the size of the function in bytes",
	.needs = { NEEDS_SYMBOLS },
	.of_code = true,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_symbol_size,
	.order = cell_order_ascending,
	.format = format_size,
};

static struct identity identify_dso_size(const struct cell *cell)
{
	const struct dso *dso = cell->namer->scan->dsos.all.items[place_of(cell)->dso];
	const bool is_elsewhere = place_of(cell)->dso != cell_facet(cell, FACET_DSO);
	const u64 size = is_elsewhere ? dso->code_size : cell_facet(cell, FACET_MAP_SIZE);

	return (struct identity){ !!size, size };
}

const struct key key_dso_size = {
	.name = "dso_size",
	.title = "DSO size",
	.help = "the size of the mapping in bytes",
	.needs.facets.exact = BIT(FACET_DSO) | BIT(FACET_MAP_SIZE),
	.of_code = true,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_dso_size,
	.order = cell_order_ascending,
	.format = format_size,
};

/* For keys whose identity is an interned text. */
static const char *interned_text(const struct cell *cell)
{
	return namer_interned(cell->namer, cell->key->identify(cell).id);
}

static struct sort_value order_interned(const struct cell *cell)
{
	return (struct sort_value){ .text = interned_text(cell) };
}

static void format_interned(const struct cell *cell, struct text *out)
{
	cell_add_name(cell, out, out->count, interned_text(cell));
}

static struct identity identify_srcline(const struct cell *cell)
{
	const struct place *place = place_of(cell);
	CLEANUP(text_deinit) struct text line = { 0 };

	if (place->dso == DSO_UNMAPPED_ID)
		text_add(&line, "??:0");
	else if (!text_add_source_position(&line, cell->namer, place))
		text_printf(&line, "%s[%" PRIx64 "]",
			    cell->namer->scan->dsos.all.items[place->dso]->name, place->address);
	return (struct identity){ .id = namer_intern(cell->namer, line.items, line.count) };
}

const struct key key_srcline = {
	.name = "srcline",
	.title = "Source:Line",
	.help = "the source file and line",
	.needs = { NEEDS_SYMBOLS, .lines = true },
	.of_code = true,
	.narrow = true,
	.sorts_by = SORTS_BY_TEXT,
	.identify = identify_srcline,
	.order = order_interned,
	.format = format_interned,
	.measure = cell_measure_text,
};

static struct identity identify_srcfile(const struct cell *cell)
{
	CLEANUP(text_deinit) struct text file = { 0 };

	text_add_source_file(&file, cell->namer, place_of(cell));
	return (struct identity){ .id = namer_intern(cell->namer, file.items, file.count) };
}

const struct key key_srcfile = {
	.name = "srcfile",
	.title = "Source File",
	.help = "the source file",
	.needs = { NEEDS_SYMBOLS, .lines = true },
	.of_code = true,
	.narrow = true,
	.sorts_by = SORTS_BY_TEXT,
	.identify = identify_srcfile,
	.order = order_interned,
	.format = format_interned,
	.measure = cell_measure_text,
};

static const char *parent_name(const struct cell *cell)
{
	const struct place *parent = stack_names_parent(cell->stacks, cell->point);

	return parent ? place_function(cell->namer, parent) : NULL;
}

static struct identity identify_parent(const struct cell *cell)
{
	const char *name = parent_name(cell);

	return (struct identity){ .id = name ? namer_intern(cell->namer, name, strlen(name))
					     : NO_ID };
}

static struct sort_value order_parent(const struct cell *cell)
{
	return (struct sort_value){ .text = parent_name(cell) };
}

static void format_parent(const struct cell *cell, struct text *out)
{
	cell_add_name(cell, out, out->count, parent_name(cell) ?: "[other]");
}

const struct key key_parent = {
	.name = "parent",
	.title = "Parent symbol",
	.help = "the first frame that matches --parent",
	.needs = { .facets.exact = BIT(FACET_STACK), .parents = true },
	.narrow = true,
	.sorts_by = SORTS_BY_TEXT,
	.identify = identify_parent,
	.order = order_parent,
	.format = format_parent,
	.measure = cell_measure_text,
};
