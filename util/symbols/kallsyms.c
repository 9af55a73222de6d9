#include "symbols/kallsyms.h"

#include "base/file.h"
#include "base/workers.h"
#include "symbols/hex.h"

#define LIVE_LIST "/proc/kallsyms"

struct kallsyms_entry {
	u64 address;
	u32 name; /* an offset in `contents`; the module's `[name]` follows it after a NUL */
	u8 type;  /* STT_* */
};

typedef VECTOR(struct kallsyms_entry) entry_vector;

struct kallsyms {
	char *path;
	struct text contents;
	entry_vector core, modules;
	bool readable;
};

/* STT_NOTYPE for what is left out, such as read-only data. */
static u8 type_of(char letter)
{
	switch (letter | ('a' ^ 'A')) {
	case 't':
	case 'w':
		return STT_FUNC;
	case 'd':
	case 'b':
		return STT_OBJECT;
	default:
		return STT_NOTYPE;
	}
}

/* `ADDRESS LETTER NAME`, and after a tab `[MODULE]`. An address that is hidden shows as 0. */
static void parse_line(struct kallsyms *list, char *line)
{
	u64 address;

	if (!read_hex(&line, &address) || !address || line[0] != ' ' || !line[1] || line[2] != ' ')
		return;

	char *name = line + strlen(" T ");
	char *tab = strchr(name, '\t');
	if (type_of(line[1]) == STT_NOTYPE || is_kernel_label(name))
		return;
	if (tab)
		*tab = '\0';

	entry_vector *entries = tab ? &list->modules : &list->core;
	*vector_extend(entries, 1) =
		(struct kallsyms_entry){ address, name - list->contents.items, type_of(line[1]) };
}

static struct kallsyms *read_list(const char *path)
{
	enum {
		USUAL_LINE = 32
	};
	struct kallsyms *list = xcalloc(1, sizeof(*list));
	struct stat status;
	CLEANUP(close_descriptor) const int fd = open_regular(path, &status);

	list->path = xstrdup(path);
	if (fd < 0 || status.st_size >= UINT32_MAX)
		return list;
	vector_reserve(&list->contents, status.st_size + 1);
	list->readable = read_rest(fd, &list->contents);
	vector_reserve(&list->core, list->contents.count / USUAL_LINE);

	struct lines lines = lines_of(&list->contents);
	for (char *line; list->readable && (line = lines_next(&lines));)
		parse_line(list, line);
	return list;
}

static const struct kallsyms *list_at(struct kallsyms_tables *tables, const char *path)
{
	LOCKED(&tables->lock);

	vector_for_each(list, &tables->all) {
		if (string_equal((*list)->path, path))
			return *list;
	}
	vector_push(&tables->all, read_list(path));
	return vector_last(&tables->all);
}

void kallsyms_tables_deinit(struct kallsyms_tables *tables)
{
	vector_for_each(list, &tables->all) {
		free((*list)->path);
		text_deinit(&(*list)->contents);
		vector_deinit(&(*list)->core);
		vector_deinit(&(*list)->modules);
		free(*list);
	}
	vector_deinit(&tables->all);
}

static const char *name_of(const struct kallsyms *list, const struct kallsyms_entry *entry)
{
	return list->contents.items + entry->name;
}

/* How far above the list's addresses the recorded kernel ran. False if that cannot be told. */
static bool find_shift(const struct kallsyms *list, const struct dso *kernel, u64 *shift)
{
	*shift = 0;
	if (!kernel || !kernel->reference_symbol || !kernel->reference_address)
		return false;
	vector_for_each(entry, &list->core) {
		if (string_equal(name_of(list, entry), kernel->reference_symbol)) {
			*shift = kernel->reference_address - entry->address;
			return true;
		}
	}
	return false;
}

/* Each symbol ends where the next begins, so of several at one address the last is left. */
static void set_ends(struct symtab *symtab)
{
	symtab_sort(symtab);
	for (size_t i = 1; i < symtab->symbols.count; i++)
		symtab->symbols.items[i - 1].end = symtab->symbols.items[i].start;
	if (symtab->symbols.count)
		vector_last(&symtab->symbols).end =
			last_symbol_end(vector_last(&symtab->symbols).start);
}

static void add_core(struct symtab *symtab, const struct kallsyms *list, u64 shift)
{
	vector_reserve(&symtab->symbols, list->core.count);
	vector_for_each(entry, &list->core)
		symtab_add(symtab, entry->address + shift, 0, name_of(list, entry), entry->type);
	set_ends(symtab);
}

/*
 * A module may have been loaded elsewhere since. Unless the user chose the list, its code has to
 * start where the recorded mapping does, but for the padding before a function.
 */
static void add_module(struct symtab *symtab, const struct kallsyms *list, const struct dso *module,
		       bool chosen)
{
	enum {
		LONGEST_PADDING = 256
	};
	u64 lowest = UINT64_MAX;

	vector_for_each(entry, &list->modules) {
		const char *name = name_of(list, entry);

		if (!string_equal(name + strlen(name) + 1, module->name))
			continue;
		if (entry->type == STT_FUNC)
			lowest = MIN(lowest, entry->address);
		if (entry->address >= module->base)
			symtab_add(symtab, entry->address - module->base, 0, name, entry->type);
	}
	if (!chosen && lowest - module->base > LONGEST_PADDING)
		symtab->symbols.count = 0;
	set_ends(symtab);
}

/* What ties a list to the recorded kernel. */
enum tie {
	BY_USER,
	BY_BUILD_ID,
	BY_RELEASE, /* counts only if the kernel is also at the same address */
};

static enum name_gap add_from(struct symtab *symtab, const struct kallsyms *list,
			      const struct dso *dso, enum tie tie)
{
	const bool is_module = dso->kind == DSO_MODULE;
	u64 shift;
	const bool placed = find_shift(list, is_module ? dso->origin->kernel : dso, &shift);

	if (!list->readable)
		return GAP_OTHER_KERNEL;
	if (!list->core.count && !list->modules.count)
		return GAP_KALLSYMS_HIDDEN;
	if (tie != BY_USER && (!placed || (shift && (tie == BY_RELEASE || is_module))))
		return GAP_OTHER_KERNEL;
	if (is_module)
		add_module(symtab, list, dso, tie == BY_USER);
	else
		add_core(symtab, list, shift);
	if (!symtab->symbols.count)
		return GAP_MISSING;
	symtab->source = FROM_KALLSYMS;
	return GAP_NONE;
}

static char *cached_list_path(const struct search_context *context, const struct build_id *id)
{
	CLEANUP(text_deinit) struct text digits = { 0 };

	for (size_t i = 0; i < id->length; i++)
		text_add_hex(&digits, id->bytes[i], 2);
	return xasprintf("%s/[kernel.kallsyms]/%s/kallsyms", context->cache, text_string(&digits));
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
	enum name_gap gap = GAP_OTHER_KERNEL;
	if (recorded || running) {
		CLEANUP(free_pointer)
		char *path = cached_list_path(context, recorded ?: &context->host.kernel_id);

		gap = add_from(symtab, list_at(tables, path), dso, tie);
	}
	if (gap != GAP_NONE && running && !*context->root)
		gap = add_from(symtab, list_at(tables, LIVE_LIST), dso, tie);
	return gap;
}
