#include "symbols/perf_map.h"

#include "base/file.h"
#include "base/sort.h"
#include "symbols/hex.h"

/* `START SIZE NAME` */
static void parse_line(struct symtab *symtab, const char *line)
{
	const char *end = line + strlen(line);
	u64 start, size;

	if (!read_hex(&line, end, &start) || !strspn(line, " \t"))
		return;
	line += strspn(line, " \t");
	if (!read_hex(&line, end, &size) || !strspn(line, " \t"))
		return;
	/* An entry without a size still names its own address. */
	symtab_add(symtab, start, start + MAX(size, 1),
		   arena_string(&symtab->names, line + 1, end - line - 1), STT_FUNC);
}

void symtab_mark_contested(struct symtab *symtab)
{
	const size_t count = symtab->symbols.count;
	struct sort_item *order = symbols_order(&symtab->symbols);
	struct symbol *furthest = NULL;

	for (size_t i = 0; i < count; i++) {
		struct symbol *symbol = &symtab->symbols.items[order[i].id];

		if (furthest && symbol->start < furthest->end &&
		    (furthest->contested || !string_equal(symbol->raw_name, furthest->raw_name)))
			symbol->contested = furthest->contested = true;
		if (!furthest || symbol->end >= furthest->end)
			furthest = symbol;
	}
	bulk_free(order, count * sizeof(*order));
}

/* A live process in a container writes to its own /tmp, under the pid that it has there. */
static bool read_from_container(s32 pid, struct text *contents)
{
	CLEANUP(free_pointer) char *status_path = xasprintf("/proc/%d/status", pid);
	CLEANUP(text_deinit) struct text status = { 0 };

	if (!read_regular(status_path, &status))
		return false;

	struct lines lines = lines_of(&status);
	for (const char *line; (line = lines_next(&lines));) {
		if (!string_starts_with(line, "NSpid:\t"))
			continue;

		CLEANUP(free_pointer)
		char *path =
			xasprintf("/proc/%d/root/tmp/perf-%s.map", pid, strrchr(line, '\t') + 1);
		return read_regular(path, contents);
	}
	return false;
}

enum name_gap symtab_add_perf_map(struct symtab *symtab, const struct search_context *context,
				  const struct dso *dso)
{
	CLEANUP(free_pointer) char *rooted = search_rooted(context, dso->path);
	CLEANUP(text_deinit) struct text contents = { 0 };

	if (!(*context->root && read_regular(rooted, &contents)) &&
	    !read_regular(dso->path, &contents) &&
	    !(host_made(&context->host, dso->origin) && read_from_container(dso->pid, &contents)))
		return GAP_NO_JIT_MAP;

	struct lines lines = lines_of(&contents);
	for (char *line; (line = lines_next(&lines));)
		parse_line(symtab, line);
	symtab->source = FROM_JIT;
	return GAP_NONE;
}
