/*
 * Symbols may nest and overlap. Indexing cuts the address space into pieces with one owner each, so
 * that a lookup is one search among the pieces.
 */
#include "base/sort.h"
#include "symbols/names/demangle.h"
#include "symbols/names/stable_name.h"
#include "symbols/names/symtab_builder.h"

#include <stdatomic.h>

struct sort_item *symbols_order(const symbol_vector *symbols)
{
	struct sort_item *order = bulk_grow(NULL, 0, symbols->count * sizeof(*order));

	for (size_t i = 0; i < symbols->count; i++)
		order[i] = (struct sort_item){ symbols->items[i].start, i };
	radix_sort(order, symbols->count);
	return order;
}

static bool is_sorted(const symbol_vector *symbols)
{
	for (size_t i = 1; i < symbols->count; i++) {
		if (symbols->items[i - 1].start > symbols->items[i].start)
			return false;
	}
	return true;
}

void symtab_sort(struct symtab *symtab)
{
	if (is_sorted(&symtab->symbols))
		return;

	const size_t count = symtab->symbols.count;
	struct sort_item *order = symbols_order(&symtab->symbols);
	symbol_vector sorted = { 0 };

	vector_extend(&sorted, count);
	for (size_t i = 0; i < count; i++)
		sorted.items[i] = symtab->symbols.items[order[i].id];
	bulk_free(order, count * sizeof(*order));
	vector_deinit(&symtab->symbols);
	symtab->symbols = sorted;
}

/* A heap of the symbols that have begun, the latest in the table on top. */
static void heap_push(u32_vector *heap, u32 id)
{
	size_t at = heap->count;

	vector_extend(heap, 1);
	for (; at && heap->items[(at - 1) / 2] < id; at = (at - 1) / 2)
		heap->items[at] = heap->items[(at - 1) / 2];
	heap->items[at] = id;
}

static void heap_pop(u32_vector *heap)
{
	const u32 id = heap->items[--heap->count];
	size_t at = 0;

	for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
		child += child + 1 < heap->count && heap->items[child + 1] > heap->items[child];
		if (heap->items[child] < id)
			break;
		heap->items[at] = heap->items[child];
	}
	heap->items[at] = id;
}

static void begin_piece(struct symtab *symtab, u64 start, u32 owner)
{
	if (symtab->starts.count && vector_last(&symtab->starts) == start) {
		vector_last(&symtab->owners) = owner;
		return;
	}
	vector_push(&symtab->starts, start);
	vector_push(&symtab->owners, owner);
}

/* Ends the symbols on top that reach no further than `limit`, uncovering those below. */
static void end_symbols(struct symtab *symtab, u32_vector *open, u64 limit)
{
	const struct symbol *symbols = symtab->symbols.items;

	while (open->count && symbols[open->items[0]].end <= limit) {
		const u64 end = symbols[open->items[0]].end;

		while (open->count && symbols[open->items[0]].end <= end)
			heap_pop(open);
		begin_piece(symtab, end, open->count ? open->items[0] : NO_ID);
	}
}

static void cut_into_pieces(struct symtab *symtab)
{
	const size_t count = symtab->symbols.count;
	struct sort_item *order =
		is_sorted(&symtab->symbols) ? NULL : symbols_order(&symtab->symbols);
	u32_vector open = { 0 };

	vector_reserve(&symtab->starts, 2 * count);
	vector_reserve(&symtab->owners, 2 * count);
	for (size_t i = 0; i < count; i++) {
		const u32 id = order ? order[i].id : i;
		const struct symbol *symbol = &symtab->symbols.items[id];

		if (symbol->end <= symbol->start)
			continue;
		end_symbols(symtab, &open, symbol->start);
		heap_push(&open, id);
		if (open.items[0] == id)
			begin_piece(symtab, symbol->start, id);
	}
	end_symbols(symtab, &open, UINT64_MAX);
	vector_deinit(&open);
	if (order)
		bulk_free(order, count * sizeof(*order));
}

/* With most buckets inside one piece, a lookup seldom has to search. */
#define BUCKETS_PER_PIECE 4

static void fill_buckets(struct symtab *symtab)
{
	const u64 *starts = symtab->starts.items;
	const size_t count = symtab->starts.count;

	if (!count)
		return;

	const u64 span = starts[count - 1] - starts[0];
	while (span >> symtab->shift > BUCKETS_PER_PIECE * count)
		symtab->shift++;

	/* One more than is needed, so that each has a successor. */
	const size_t wanted = (span >> symtab->shift) + 2;
	u32 *buckets = vector_extend(&symtab->buckets, wanted);
	size_t filled = 0;
	for (size_t piece = 1; piece < count; piece++) {
		const size_t last = (starts[piece] - 1 - starts[0]) >> symtab->shift;

		while (filled <= last)
			buckets[filled++] = piece - 1;
	}
	while (filled < wanted)
		buckets[filled++] = count - 1;
}

void symtab_index(struct symtab *symtab)
{
	cut_into_pieces(symtab);
	fill_buckets(symtab);
}

const void *symtab_keep(struct symtab *symtab, const void *bytes, size_t size)
{
	return symtab->outlives_files ? arena_copy(&symtab->names, bytes, size) : bytes;
}

void symtab_shrink(struct symtab *symtab)
{
	symbol_vector roomy = symtab->symbols;

	symtab->symbols = (symbol_vector){ 0 };
	vector_reserve(&symtab->symbols, roomy.count);
	vector_for_each(symbol, &roomy)
		*vector_extend(&symtab->symbols, 1) = *symbol;
	vector_deinit(&roomy);
}

const struct symbol *symtab_find(const struct symtab *symtab, u64 address)
{
	const struct symbol *found =
		symtab->lazy ? symtab->lazy->find(symtab->lazy, address) : NULL;
	const u64 *starts = symtab->starts.items;

	if (found)
		return found;
	if (!symtab->starts.count || address < starts[0] || address >= vector_last(&symtab->starts))
		return NULL;

	const u32 *bucket = &symtab->buckets.items[(address - starts[0]) >> symtab->shift];
	const u64 *later = &starts[bucket[0] + 1];
	const size_t passed = partition_point(bucket[1] - bucket[0], i, later[i] <= address);
	const u32 owner = symtab->owners.items[bucket[0] + passed];
	return owner == NO_ID ? NULL : &symtab->symbols.items[owner];
}

char *symtab_spell(const struct symtab *symtab, const char *raw)
{
	CLEANUP(text_deinit) struct text readable = { 0 };
	CLEANUP(text_deinit) struct text stable = { 0 };
	const bool mangled = symtab->demangle && demangle(&readable, raw, DEMANGLE_FULL);

	if (!symtab->stable_names)
		return mangled ? xstrdup(text_string(&readable)) : NULL;
	text_add_stable_name(&stable, mangled ? text_string(&readable) : raw);
	return xstrdup(text_string(&stable));
}

const char *symtab_name(const struct symtab *symtab, const struct symbol *symbol)
{
	const char *name = atomic_load_explicit(&symbol->name, memory_order_acquire);

	if (name)
		return name;

	const char *raw = symtab_raw_name(symtab, symbol);
	char *copy = symtab_spell(symtab, raw);
	struct symbol *cache = (struct symbol *)symbol;

	if (!atomic_compare_exchange_strong(&cache->name, &name, copy ?: raw)) {
		free(copy);
		return name;
	}
	cache->owns_name = copy;
	return copy ?: raw;
}

char symtab_source_letter(const struct symtab *symtab)
{
	return (char)(symtab->source ?: FROM_NOWHERE);
}

void symtab_deinit(struct symtab *symtab)
{
	if (symtab->lazy)
		symtab->lazy->destroy(symtab->lazy);
	vector_for_each(symbol, &symtab->symbols) {
		if (symbol->owns_name)
			free((char *)symbol->name);
	}
	vector_deinit(&symtab->symbols);
	vector_deinit(&symtab->starts);
	vector_deinit(&symtab->owners);
	vector_deinit(&symtab->buckets);
	arena_deinit(&symtab->names);
}
