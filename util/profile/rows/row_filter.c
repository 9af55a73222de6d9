#include "profile/rows/row_filter.h"

#include "base/file.h"
#include "base/text_lines.h"
#include "profile/naming/stack_names.h"
#include "symbols/names/demangle.h"

#include <fcntl.h>

#define FILE_PREFIX "file://"

static struct error *add_names_from_file(struct name_list *list, const char *path)
{
	CLEANUP(close_descriptor) const int fd = open(path, O_RDONLY | O_CLOEXEC);
	CLEANUP(text_deinit) struct text contents = { 0 };

	if (fd < 0 || !read_rest(fd, &contents))
		return error_from_errno("cannot read '%s'", path);
	if (memchr(text_string(&contents), '\0', contents.count))
		return error_new("'%s' has NUL bytes; save it as UTF-8", path);

	struct lines lines = lines_of(&contents);
	for (const char *line; (line = lines_next(&lines));)
		if (*line)
			pool_intern(&list->names, line);
	return NULL;
}

/* A comma inside brackets is part of a C++ or Rust name, provided that they close. */
static size_t symbol_length(const char *text)
{
	size_t length = 0;
	unsigned depth = 0;

	for (; text[length] && (text[length] != ',' || depth); length++) {
		const bool is_operator =
			length >= strlen("operator") &&
			string_starts_with(text + length - strlen("operator"), "operator");

		if (is_operator && strchr("<>", text[length]))
			length += strspn(text + length, "<>") - 1;
		else if (strchr("(<[", text[length]))
			depth++;
		else if (strchr(")>]", text[length]) && depth)
			depth--;
	}
	return depth ? strcspn(text, ",") : length;
}

static struct error *parse_list(struct name_list *list, const char *text, bool of_symbols)
{
	list->text = text;
	for (const char *at = text; *at; at += *at == ',') {
		const size_t length = of_symbols ? symbol_length(at) : strcspn(at, ",");
		AUTO_FREE char *item = xstrndup(at, length);

		if (string_starts_with(item, FILE_PREFIX))
			TRY(add_names_from_file(list, item + strlen(FILE_PREFIX)));
		else if (length)
			pool_intern(&list->names, item);
		at += length;
	}
	list->only = list->names.entries.count == 1 ? pool_string(&list->names, 0) : NULL;
	return NULL;
}

struct error *name_list_parse(struct name_list *list, const char *text)
{
	return parse_list(list, text, false);
}

struct error *row_filter_parse_symbols(struct row_filter *filter, const char *text)
{
	TRY(parse_list(&filter->symbols, text, true));
	vector_for_each(name, &filter->symbols.names.entries) {
		char *end;
		const u64 address = strtoull(name->bytes, &end, 16);

		/* Without the prefix it could be a name, such as `add`; then it may be either. */
		if (!*end)
			vector_push(&filter->addresses, (struct range){ address, address });
		if (!*end && string_starts_with(name->bytes, "0x"))
			filter->symbols.only = NULL;
	}
	ranges_settle(&filter->addresses);
	return NULL;
}

void row_filter_deinit(struct row_filter *filter)
{
	pool_deinit(&filter->comms.names);
	pool_deinit(&filter->dsos.names);
	pool_deinit(&filter->symbols.names);
	vector_deinit(&filter->addresses);
	vector_deinit(&filter->pids);
	vector_deinit(&filter->tids);
	vector_deinit(&filter->parallelism);
}

u32 row_filter_kinds(const struct row_filter *filter)
{
	return !!filter->comms.text << FILTER_COMMS | !!filter->dsos.text << FILTER_DSOS |
	       !!filter->symbols.text << FILTER_SYMBOLS | !!filter->pids.count << FILTER_PIDS |
	       !!filter->tids.count << FILTER_TIDS |
	       !!filter->symbol_substring << FILTER_SUBSTRING |
	       filter->has_socket << FILTER_SOCKET |
	       !!filter->parallelism.count << FILTER_PARALLELISM |
	       filter->needs_parent << FILTER_PARENT;
}

struct key_needs row_filter_needs(const struct row_filter *filter)
{
	static const struct key *const keys[FILTER_KINDS] = {
		[FILTER_COMMS] = &key_comm,	[FILTER_DSOS] = &key_dso,
		[FILTER_SYMBOLS] = &key_symbol, [FILTER_PIDS] = &key_tgid,
		[FILTER_TIDS] = &key_pid,	[FILTER_SUBSTRING] = &key_symbol,
		[FILTER_SOCKET] = &key_socket,	[FILTER_PARALLELISM] = &key_parallelism,
		[FILTER_PARENT] = &key_parent,
	};
	struct key_needs needs = { .facets.exact = filter->addresses.count ? BIT(FACET_IP) : 0 };

	for (unsigned kind = 0; kind < FILTER_KINDS; kind++)
		if (row_filter_kinds(filter) & BIT(kind))
			key_needs_add(&needs, &keys[kind]->needs);
	return needs;
}

void filter_cache_deinit(struct filter_cache *cache)
{
	int_map_deinit(&cache->by_symbol);
	text_deinit(&cache->scratch);
}

static bool lists(const struct name_list *list, const char *name)
{
	return pool_find(&list->names, name, strlen(name)) != NO_ID;
}

/* As it is printed, or without its parameters. */
static bool lists_function(const struct name_list *list, const struct cell *cell,
			   struct filter_cache *cache)
{
	const struct place *place = &cell->point->place;
	u64 *listed = int_map_at(&cache->by_symbol, (uintptr_t)place->symbol, NO_ID);

	if (*listed == NO_ID) {
		const char *raw =
			symtab_raw_name(namer_symtab(cell->namer, place->dso), place->symbol);

		cache->scratch.count = 0;
		*listed = lists(list, place_function(cell->namer, place)) ||
			  (demangle(&cache->scratch, raw, DEMANGLE_BARE) &&
			   lists(list, text_string(&cache->scratch)));
	}
	return *listed;
}

/* The absolute address of the instruction, or of the start of its function. */
static bool lists_address(const range_vector *addresses, const struct cell *cell)
{
	const struct place *place = &cell->point->place;
	const u64 ip = point_ip(cell->namer, cell->point);

	return ranges_contain(addresses, ip) ||
	       (place->symbol &&
		ranges_contain(addresses, ip - (place->address - place->symbol->start)));
}

static bool passes_sampled(const struct row_filter *filter, enum filter_kind kind, struct cell cell,
			   struct filter_cache *cache)
{
	const struct point sampled = point_as_sampled(cell.namer, cell.point);
	const struct dso *dso = cell.namer->scan->dsos.all.items[sampled.place.dso];

	if (kind == FILTER_DSOS)
		return lists(&filter->dsos, dso->name) || lists(&filter->dsos, dso->path) ||
		       lists(&filter->dsos, cell.namer->dsos[dso->id].name);
	cell.point = &sampled;
	return (sampled.place.symbol && lists_function(&filter->symbols, &cell, cache)) ||
	       (filter->addresses.count && lists_address(&filter->addresses, &cell));
}

bool row_filter_may_pass(const struct row_filter *filter, s32 pid, s32 tid, const char *comm)
{
	return ranges_allow(&filter->pids, (u32)pid) && ranges_allow(&filter->tids, (u32)tid) &&
	       (!filter->comms.text || !comm || lists(&filter->comms, comm));
}

bool row_filter_finds_substring(const struct row_filter *filter, const struct namer *namer,
				const struct place *place)
{
	return symbol_is_named(place->symbol) &&
	       strstr(place_function(namer, place), filter->symbol_substring);
}

/* It tests the function that the row shows, which --ignore-callees may make a caller. */
static bool passes_substring(const struct row_filter *filter, const struct cell *cell)
{
	struct point shown = *cell->point;

	if (cell->stacks)
		stack_names_apply(cell->stacks, &shown);
	return row_filter_finds_substring(filter, cell->namer, &shown.place);
}

static bool passes(const struct row_filter *filter, enum filter_kind kind, const struct cell *cell,
		   struct filter_cache *cache)
{
	const struct namer *namer = cell->namer;
	const struct point *point = cell->point;

	switch (kind) {
	case FILTER_COMMS:
		return lists(&filter->comms, point_comm(namer, point));
	case FILTER_DSOS:
	case FILTER_SYMBOLS:
		return passes_sampled(filter, kind, *cell, cache);
	case FILTER_PIDS:
		return ranges_allow(&filter->pids, point_facet(namer, point, FACET_PID));
	case FILTER_TIDS:
		return ranges_allow(&filter->tids, (u32)point_thread(namer, point)->tid);
	case FILTER_SUBSTRING:
		return passes_substring(filter, cell);
	case FILTER_SOCKET:
		return key_socket.identify(cell).id == filter->socket;
	case FILTER_PARALLELISM:
		return ranges_allow(&filter->parallelism, key_parallelism.identify(cell).id);
	case FILTER_PARENT:
		return stack_names_parent(cell->stacks, point);
	case FILTER_KINDS:
		break;
	}
	return true;
}

u32 row_filter_rejects(const struct row_filter *filter, const struct cell *cell,
		       struct filter_cache *cache)
{
	u32 rejects = 0;

	for (u32 kinds = row_filter_kinds(filter); kinds; kinds &= kinds - 1)
		if (!passes(filter, __builtin_ctz(kinds), cell, cache))
			rejects |= kinds & -kinds;
	return rejects;
}
