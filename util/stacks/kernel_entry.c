#include "stacks/kernel_entry.h"

static const char *const stub_prefixes[] = {
	"asm_sysvec_",
	"asm_exc_",
	"asm_common_interrupt",
	"asm_spurious_interrupt", /* x86 */
	"apic_timer_interrupt",
	"ret_from_intr",
	"page_fault", /* x86 before Linux 5.8 */
	"el1h_64_",
	"el1_irq",
	"el1_sync", /* AArch64 */
};

struct kernel_symbol {
	const struct symbol *symbol; /* NULL if there is none */
	const struct symtab *symtab;
	u64 offset;
};

static struct kernel_symbol symbol_at(struct kernel_entries *entries, const struct maps *maps,
				      u64 address)
{
	const struct mapping *mapping = locator_mapping(entries->locator, maps, address);

	if (!mapping)
		return (struct kernel_symbol){ 0 };

	u64 *known = int_map_at(&entries->symtabs, mapping->dso->id, 0);
	if (!*known)
		*known = (uintptr_t)binary_symtab(binaries_get(entries->binaries, mapping->dso));

	const struct symtab *symtab = (const struct symtab *)(uintptr_t)*known;
	const u64 within = mapping_address(mapping, address);
	const struct symbol *symbol = symtab_find(symtab, within);
	return (struct kernel_symbol){ symbol, symtab, symbol ? within - symbol->start : 0 };
}

bool kernel_function_starts_at(struct kernel_entries *entries, const struct maps *maps, u64 address)
{
	const struct kernel_symbol found = symbol_at(entries, maps, address);

	return found.symbol && !found.offset;
}

bool kernel_is_entry_stub(struct kernel_entries *entries, const struct maps *maps, u64 address)
{
	const struct kernel_symbol found = symbol_at(entries, maps, address);

	for (size_t i = 0; found.symbol && i < ARRAY_SIZE(stub_prefixes); i++)
		if (string_starts_with(symtab_raw_name(found.symtab, found.symbol),
				       stub_prefixes[i]))
			return true;
	return false;
}

void kernel_entries_deinit(struct kernel_entries *entries)
{
	int_map_deinit(&entries->symtabs);
}
