#include "symbols/jit/perf_map.h"

#include "base/file.h"
#include "base/hex.h"
#include "base/sort.h"
#include "base/text_lines.h"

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
	line += strspn(line, " \t");
	/* An entry without a size still names its own address. */
	symtab_add(symtab, start, start + MAX(size, 1),
		   arena_string(&symtab->names, line, end - line), STT_FUNC);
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
	/* That misses one that ends before another of its name does. */
	const struct symbol *next = NULL, *next_other = NULL; /* of another name than `next` */
	for (size_t i = count; i--;) {
		struct symbol *symbol = &symtab->symbols.items[order[i].id];

		if (next && !string_equal(symbol->raw_name, next->raw_name))
			next_other = next;
		symbol->contested |= next_other && next_other->start < symbol->end;
		next = symbol;
	}
	bulk_free(order, count * sizeof(*order));
}

/* A live process in a container writes to its own /tmp, under the pid that it has there. */
static char *path_in_container(s32 pid)
{
	AUTO_FREE char *status_path = xasprintf("/proc/%d/status", pid);
	CLEANUP(text_deinit) struct text status = { 0 };

	if (!read_regular(status_path, &status))
		return NULL;

	struct lines lines = lines_of(&status);
	for (const char *line; (line = lines_next(&lines));)
		if (string_starts_with(line, "NSpid:\t"))
			return xasprintf("/proc/%d/root/tmp/perf-%s.map", pid,
					 strrchr(line, '\t') + 1);
	return NULL;
}

static enum name_gap read_checked(const struct host *host, const struct dso *dso,
				  enum process_fate fate, const char *path, struct text *contents)
{
	struct stat status;
	CLEANUP(close_descriptor) const int fd = path ? open_regular(path, &status) : -1;

	if (fd < 0)
		return GAP_NO_JIT_MAP;
	return host_check_jit_list(host, dso, fate, &status)
		       ?: read_rest(fd, contents) ? GAP_NONE
						  : GAP_UNREADABLE;
}

static enum name_gap read_map(const struct search_context *context, const struct dso *dso,
			      enum process_fate fate, struct text *contents)
{
	AUTO_FREE char *rooted = search_rooted(context, dso->path);

	/* Whoever names a folder of copies vouches for them. */
	if (context->options.symfs && read_regular(rooted, contents))
		return GAP_NONE;

	const enum name_gap gap = read_checked(&context->host, dso, fate, dso->path, contents);
	if (gap == GAP_NONE || !host_made(&context->host, dso->origin))
		return gap;

	AUTO_FREE char *inside = path_in_container(dso->pid);
	return read_checked(&context->host, dso, fate, inside, contents) == GAP_NONE ? GAP_NONE
										     : gap;
}

enum name_gap symtab_add_perf_map(struct symtab *symtab, const struct search_context *context,
				  const struct dso *dso, enum process_fate fate)
{
	CLEANUP(text_deinit) struct text contents = { 0 };
	const enum name_gap gap = read_map(context, dso, fate, &contents);

	if (gap != GAP_NONE)
		return gap;

	struct lines lines = lines_of(&contents);
	for (char *line; (line = lines_next(&lines));)
		parse_line(symtab, line);
	symtab->source = FROM_JIT;
	return GAP_NONE;
}
