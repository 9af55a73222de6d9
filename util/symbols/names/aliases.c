#include "symbols/names/aliases.h"

#include "symbols/names/demangle.h"

static const char *shown_name(const struct symtab *symtab, const char *name, struct text *buffer)
{
	return symtab->demangle && demangle(buffer, name, DEMANGLE_FULL) ? text_string(buffer)
									 : name;
}

static bool is_better_name(const struct symtab *symtab, const char *raw, const char *raw_rival)
{
	if (string_equal(raw, raw_rival))
		return false;

	CLEANUP(text_deinit) struct text buffer = { 0 };
	CLEANUP(text_deinit) struct text rival_buffer = { 0 };
	const char *name = shown_name(symtab, raw, &buffer);
	const char *rival = shown_name(symtab, raw_rival, &rival_buffer);
	const int order = COMPARE(strspn(rival, "_"), strspn(name, "_"))
				  ?: COMPARE(strlen(name), strlen(rival));

	if (order)
		return order > 0;
	return string_starts_with(rival, "SyS") || string_starts_with(rival, "compat_SyS");
}

const char *symtab_raw_name(const struct symtab *symtab, const struct symbol *symbol)
{
	const char *best = symbol->raw_name;

	for (size_t i = 1; i <= symbol->aliases; i++) {
		if (is_better_name(symtab, symbol[i].raw_name, best))
			best = symbol[i].raw_name;
	}
	return best;
}

/* Higher is better. */
static unsigned rank_of(const struct symbol *symbol)
{
	return (symbol->end != symbol->start) << 3 | (symbol->type != STT_NOTYPE) << 2 |
	       (symbol->binding != STB_WEAK) << 1 | (symbol->binding == STB_GLOBAL);
}

/* Lets a symbol compete with the best so far at its address, which its aliases follow. */
static void compete(const struct symtab *symtab, struct symbol *best, const struct symbol *symbol)
{
	const int order = COMPARE(rank_of(symbol), rank_of(best));

	if (!order && symbol->end == best->end && best->aliases < UINT16_MAX)
		best[++best->aliases] = (struct symbol){ .start = symbol->start,
							 .end = symbol->start,
							 .raw_name = symbol->raw_name };
	else if (order ? order > 0
		       : is_better_name(symtab, symbol->raw_name, symtab_raw_name(symtab, best)))
		*best = *symbol;
}

/* A label marks a spot in its function, and does not start another. */
static bool is_label_within(const struct symbol *symbol, const struct symbol *function)
{
	return symbol->sizeless && symbol->type == STT_NOTYPE && !function->sizeless &&
	       function->start < symbol->start && symbol->start < function->end;
}

void symtab_settle_elf(struct symtab *symtab)
{
	symtab_sort(symtab);

	struct symbol *symbols = symtab->symbols.items;
	const size_t count = symtab->symbols.count;
	struct symbol *best = NULL;
	for (size_t i = 0; i < count; i++) {
		struct symbol symbol = symbols[i];

		if (best && is_label_within(&symbol, best))
			continue;
		if (symbol.sizeless)
			symbol.end = MIN(symbol.end, i + 1 < count ? symbols[i + 1].start
								   : last_symbol_end(symbol.start));
		if (best && best->start == symbol.start) {
			compete(symtab, best, &symbol);
		} else {
			best = best ? best + best->aliases + 1 : symbols;
			*best = symbol;
		}
	}
	symtab->symbols.count = best ? best + best->aliases + 1 - symbols : 0;
}
