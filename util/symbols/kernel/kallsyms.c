#include "symbols/kernel/kallsyms.h"

#include "base/workers.h"
#include "symbols/elf/build_ids.h"
#include "symbols/kernel/kallsyms_list.h"

#define LIVE_LIST "/proc/kallsyms"

static const struct kallsyms_list *list_at(struct kallsyms_tables *tables, const char *path)
{
	LOCKED(&tables->lock);

	for (size_t i = 0; i < tables->all.count; i++) {
		if (string_equal(tables->all.items[i]->path, path))
			return tables->all.items[i];
	}

	struct kallsyms_list *opened = kallsyms_list_open(path);
	vector_push(&tables->all, opened);
	return opened;
}

void kallsyms_tables_deinit(struct kallsyms_tables *tables)
{
	vector_for_each(list, &tables->all)
		kallsyms_list_close(*list);
	vector_deinit(&tables->all);
}

/* How far above the list's addresses the recorded kernel ran. False if that cannot be told. */
static bool find_shift(const struct kallsyms_list *list, const struct dso *kernel, u64 *shift)
{
	u64 listed;

	*shift = 0;
	if (!kernel || !kernel_has_reference(kernel) ||
	    !kallsyms_list_address_of(list, kernel->reference_symbol, &listed))
		return false;
	*shift = kernel->reference_address - listed;
	return true;
}

/*
 * A module may have been loaded elsewhere since. So its code has to start where the recorded
 * mapping does, but for the padding before a function.
 */
static bool add_module(struct symtab *symtab, const struct kallsyms_list *list,
		       const struct dso *module)
{
	enum {
		LONGEST_PADDING = 256
	};
	const u64 first = symtab_add_module(symtab, list, module->name, module->base);

	if (first - module->base > LONGEST_PADDING)
		symtab->symbols.count = 0;
	return symtab->symbols.count;
}

/* What ties a list to the recorded kernel. */
enum tie {
	BY_USER,
	BY_BUILD_ID,
	BY_RELEASE, /* counts only if the kernel is also at the same address */
};

static enum name_gap add_from(struct symtab *symtab, const struct kallsyms_list *list,
			      const struct dso *dso, enum tie tie)
{
	const bool is_module = dso->kind == DSO_MODULE;
	u64 shift;

	if (!list->start)
		return GAP_OTHER_KERNEL;
	/* Only an editor leaves a last line unended. */
	if (!kallsyms_list_is_text(list) ||
	    (tie != BY_USER && list->start < list->end && list->end[-1] != '\n'))
		return GAP_KALLSYMS_DAMAGED;
	if (!kallsyms_list_has_addresses(list))
		return GAP_KALLSYMS_HIDDEN;

	const bool placed = find_shift(list, is_module ? dso->origin->kernel : dso, &shift);
	if (!placed && !is_module && kernel_has_reference(dso))
		return GAP_KALLSYMS_DAMAGED;
	if (tie != BY_USER && (!placed || (shift && (tie == BY_RELEASE || is_module))))
		return GAP_OTHER_KERNEL;
	if (!is_module)
		symtab_add_core_kernel(symtab, list, shift, tie != BY_USER);
	else if (!add_module(symtab, list, dso))
		return GAP_MISSING;
	symtab->source = FROM_KALLSYMS;
	return GAP_NONE;
}

static char *cached_list_path(const struct search_context *context, const struct build_id *id)
{
	AUTO_FREE char *digits = build_id_digits(id->bytes, id->length);

	return xasprintf("%s/[kernel.kallsyms]/%s/kallsyms", context->cache, digits);
}

enum name_gap symtab_add_kallsyms(struct symtab *symtab, struct kallsyms_tables *tables,
				  const struct search_context *context, const struct dso *dso)
{
	const struct origin *origin = dso->origin;
	const struct dso *kernel = dso->kind == DSO_KERNEL ? dso : origin->kernel;
	const char *chosen = context->options.kallsyms ?: origin->kallsyms;

	if (chosen)
		return add_from(symtab, list_at(tables, chosen), dso, BY_USER);
	if (!kernel || !kernel->reference_address)
		return GAP_KERNEL_RESTRICTED;

	/* The kernel takes 50 ms to print its list, so a copy in the cache comes first. */
	const bool running = host_runs_kernel_of(&context->host, origin);
	const struct build_id *recorded = kernel->build_id;
	const enum tie tie = recorded ? BY_BUILD_ID : BY_RELEASE;
	enum name_gap gap = recorded || origin->release ? GAP_OTHER_KERNEL : GAP_UNKNOWN_KERNEL;
	if (recorded || running) {
		AUTO_FREE char *path =
			cached_list_path(context, recorded ?: &context->host.kernel_id);

		gap = add_from(symtab, list_at(tables, path), dso, tie);
	}
	if (gap == GAP_NONE || !running)
		return gap;
	return *context->root ? GAP_KERNEL_OUTSIDE_ROOT
			      : add_from(symtab, list_at(tables, LIVE_LIST), dso, tie);
}
