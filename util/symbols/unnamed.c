#include "symbols/unnamed.h"

#include "symbols/elf/frames.h"

/* Where symbols overlap the later one wins, so the groups go before the real symbols. */
static void put_beneath(struct symtab *symtab, symbol_vector *groups)
{
	vector_for_each(symbol, &symtab->symbols)
		*vector_extend(groups, 1) = *symbol;
	vector_deinit(&symtab->symbols);
	symtab->symbols = *groups;
}

static void add_group(struct symtab *symtab, symbol_vector *groups, u64 start, u64 end,
		      const struct text *name)
{
	*vector_extend(groups, 1) = (struct symbol){
		.start = start,
		.end = end,
		.raw_name = arena_string(&symtab->names, name->items, name->count),
		.type = STT_FUNC,
		.made_up = true,
	};
}

void symtab_group_by_function(struct symtab *symtab, const struct dso *dso,
			      const struct binary_files *files)
{
	if (dso_in_kernel(dso) || !files->code)
		return;

	const struct frame_section eh_frame = eh_frame_of(files->code);
	frame_ranges functions = frame_ranges_of(&eh_frame);
	CLEANUP(text_deinit) struct text name = { 0 };
	symbol_vector groups = { 0 };

	vector_for_each(function, &functions) {
		u64 start;

		if (!layout_from_elf(&files->layout, 0, function->address, &start))
			continue;
		name.count = 0;
		text_add(&name, dso->name);
		text_add(&name, "+0x");
		text_add_hex(&name, start, 1);
		add_group(symtab, &groups, start, start + function->size, &name);
	}
	vector_deinit(&functions);
	put_beneath(symtab, &groups);
}

void symtab_group_by_dso(struct symtab *symtab, const struct dso *dso)
{
	CLEANUP(text_deinit) struct text name = { 0 };
	symbol_vector groups = { 0 };

	text_printf(&name, *dso->name == '[' ? "%s" : "[%s]", dso->name);
	add_group(symtab, &groups, 0, UINT64_MAX, &name);
	put_beneath(symtab, &groups);
}
