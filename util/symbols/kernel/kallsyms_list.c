#include "symbols/kernel/kallsyms_list.h"

#include "base/file.h"
#include "base/hex.h"
#include "base/once.h"
#include "base/text_lines.h"

#include <ctype.h>
#include <sys/mman.h>

/* About a hundred lines. */
#define PART_SIZE (4 * KiB)

struct list_entry {
	u64 address;
	const char *name;
	size_t length;
	u8 type; /* STT_* */
	bool in_module;
};

/* A stretch of the list, which becomes a table when an address falls into it. */
struct part {
	const char *text;
	u64 start;
	struct once parsed;
	struct symtab *symtab;
};

struct core_kernel {
	struct lazy_symbols lazy;
	const struct kallsyms_list *list;
	u64 shift;
	VECTOR(struct part) parts;
};

/* The search needs line feeds, so a list whose lines end in CR alone is copied and converted. */
static void mend_line_ends(struct kallsyms_list *list, int fd)
{
	const size_t size = list->end - list->start;

	if (memchr(list->start, '\n', size) || !read_rest(fd, &list->copy))
		return;
	munmap((void *)list->start, size);
	vector_for_each(byte, &list->copy)
		if (*byte == '\r')
			*byte = '\n';
	list->start = list->copy.items;
	list->end = list->copy.items + list->copy.count;
}

struct kallsyms_list *kallsyms_list_open(const char *path)
{
	struct kallsyms_list *list = xcalloc(1, sizeof(*list));
	struct stat status;
	CLEANUP(close_descriptor) const int fd = open_regular(path, &status);

	list->path = xstrdup(path);
	if (fd < 0)
		return list;

	/* A file in /proc claims to be empty, and cannot be mapped. */
	const char *mapped = map_contents(fd, status.st_size);
	if (mapped) {
		list->start = mapped;
		list->end = mapped + status.st_size;
		mend_line_ends(list, fd);
	} else if (read_rest(fd, &list->copy)) {
		list->start = list->copy.items;
		list->end = list->copy.items + list->copy.count;
	}
	return list;
}

void kallsyms_list_close(struct kallsyms_list *list)
{
	if (list->start && !list->copy.items)
		munmap((void *)list->start, list->end - list->start);
	text_deinit(&list->copy);
	free(list->path);
	free(list);
}

/* STT_NOTYPE for what is left out, such as read-only data. */
static u8 type_of(char letter)
{
	switch (tolower((u8)letter)) {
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

/* An address that is hidden shows as 0. */
static bool parse_line(const char *line, const char *end, struct list_entry *entry)
{
	const ptrdiff_t letter_width = strlen(" T ");

	if (unlikely(line < end && *line == *BYTE_ORDER_MARK))
		line += MIN((size_t)(end - line), strlen(BYTE_ORDER_MARK));
	if (!read_hex(&line, end, &entry->address) || !entry->address ||
	    end - line <= letter_width || line[0] != ' ' || line[2] != ' ')
		return false;

	const char *tab = memchr(line, '\t', end - line);
	entry->type = type_of(line[1]);
	entry->name = line + letter_width;
	entry->in_module = tab;
	if (tab && tab < entry->name)
		return false;
	entry->length = (tab ?: end) - entry->name;
	while (entry->length && isspace((u8)entry->name[entry->length - 1]))
		entry->length--;
	return entry->length < 2 || !is_kernel_label(entry->name);
}

static const char *after_line(const char *at, const char *end)
{
	const char *newline = memchr(at, '\n', end - at);

	return newline ? newline + 1 : end;
}

/* Moves past the next line that has a symbol. False at the end. */
static bool next_entry(const char **at, const char *end, struct list_entry *entry)
{
	while (*at < end) {
		const char *line = *at;

		*at = after_line(line, end);
		if (parse_line(line, *at - ((*at)[-1] == '\n'), entry))
			return true;
	}
	return false;
}

static bool next_kept_entry(const char **at, const char *end, struct list_entry *entry)
{
	while (next_entry(at, end, entry))
		if (entry->type != STT_NOTYPE)
			return true;
	return false;
}

bool kallsyms_list_is_text(const struct kallsyms_list *list)
{
	const size_t size = list->end - list->start, block = 4 * KiB;

	for (size_t at = 0; at < size; at += block)
		if (memchr(list->start + at, '\0', MIN(size - at, sizeof(u64))))
			return false;
	return true;
}

bool kallsyms_list_has_addresses(const struct kallsyms_list *list)
{
	const char *at = list->start;
	struct list_entry entry;

	return next_kept_entry(&at, list->end, &entry);
}

bool kallsyms_list_address_of(const struct kallsyms_list *list, const char *name, u64 *address)
{
	struct list_entry entry;

	for (const char *at = list->start; next_entry(&at, list->end, &entry);) {
		if (!entry.in_module && entry.length == strlen(name) &&
		    !memcmp(entry.name, name, entry.length)) {
			*address = entry.address;
			return true;
		}
	}
	return false;
}

static void add_entry(struct symtab *symtab, const struct list_entry *entry, u64 shift)
{
	if (entry->type != STT_NOTYPE)
		symtab_add(symtab, entry->address + shift, 0,
			   arena_string(&symtab->names, entry->name, entry->length), entry->type);
}

/* Each symbol ends where the next begins, so of several at one address the last is left. */
static void set_ends(struct symtab *symtab, const u64 *next_start)
{
	symtab_sort(symtab);
	for (size_t i = 1; i < symtab->symbols.count; i++)
		symtab->symbols.items[i - 1].end = symtab->symbols.items[i].start;
	if (symtab->symbols.count)
		vector_last(&symtab->symbols).end =
			next_start ? *next_start
				   : last_symbol_end(vector_last(&symtab->symbols).start);
}

static void parse_part(const struct core_kernel *core, size_t index)
{
	struct part *part = &core->parts.items[index];
	const bool is_last = index + 1 == core->parts.count;
	const char *end = is_last ? core->list->end : part[1].text;
	struct list_entry entry;

	part->symtab = xcalloc(1, sizeof(*part->symtab));
	for (const char *at = part->text; next_entry(&at, end, &entry);) {
		if (!entry.in_module)
			add_entry(part->symtab, &entry, core->shift);
	}
	set_ends(part->symtab, is_last ? NULL : &part[1].start);
	symtab_index(part->symtab);
}

static const struct symbol *find_in_core(struct lazy_symbols *lazy, u64 address)
{
	const struct core_kernel *core = (const struct core_kernel *)lazy;
	struct part *parts = core->parts.items;
	struct part *part =
		parts + partition_point(core->parts.count - 1, i, parts[i + 1].start <= address);

	if (once_begin(&part->parsed)) {
		parse_part(core, part - parts);
		once_finish(&part->parsed);
	}
	return symtab_find(part->symtab, address);
}

static void destroy_core(struct lazy_symbols *lazy)
{
	struct core_kernel *core = (struct core_kernel *)lazy;

	vector_for_each(part, &core->parts) {
		if (part->symtab)
			symtab_deinit(part->symtab);
		free(part->symtab);
	}
	vector_deinit(&core->parts);
	free(core);
}

void symtab_add_core_kernel(struct symtab *symtab, const struct kallsyms_list *list, u64 shift,
			    bool in_order)
{
	struct core_kernel *core = xmalloc(sizeof(*core));
	const char *text = list->start;

	*core = (struct core_kernel){ { find_in_core, destroy_core }, list, shift, { 0 } };
	*vector_extend(&core->parts, 1) = (struct part){ .text = text };
	while (in_order && (size_t)(list->end - text) > PART_SIZE) {
		const char *at = text = after_line(text + PART_SIZE, list->end);
		struct list_entry first;

		if (!next_kept_entry(&at, list->end, &first) || first.in_module)
			break;
		*vector_extend(&core->parts, 1) =
			(struct part){ .text = text, .start = first.address + shift };
		text = at;
	}
	symtab->lazy = &core->lazy;
}

u64 symtab_add_module(struct symtab *symtab, const struct kallsyms_list *list, const char *name,
		      u64 base)
{
	AUTO_FREE char *tag = xasprintf("\t%s", name);
	const char *at = memchr(list->start, '\t', list->end - list->start);
	u64 first_function = UINT64_MAX;

	for (; at && (at = memmem(at, list->end - at, tag, strlen(tag))); at++) {
		const char *newline = memrchr(list->start, '\n', at - list->start);
		struct list_entry entry;

		if (!parse_line(newline ? newline + 1 : list->start, at + 1, &entry))
			continue;
		if (entry.type == STT_FUNC)
			first_function = MIN(first_function, entry.address);
		if (entry.address >= base)
			add_entry(symtab, &entry, -base);
	}
	set_ends(symtab, NULL);
	return first_function;
}
