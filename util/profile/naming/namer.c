#include "profile/naming/namer.h"

#include "symbols/names/stable_name.h"

/* The ids of an identity: what its number is, and for which name. */
enum identity_tag {
	TAG_ADDRESS,
	TAG_SYMBOL,
	TAG_SHARED_SYMBOL,
	TAG_INLINED,
	TAG_NAME,
	TAG_COUNT,
};

struct shared_names {
	pthread_mutex_t lock;
	struct pool pool;
};

static const char *shown_name(const struct naming_options *options, const struct dso *dso)
{
	if (options->stable_names && (dso->kind == DSO_JIT || dso->kind == DSO_JITDUMP))
		return STABLE_GENERATED;
	return options->full_dso_paths ? dso->path : dso->name;
}

static void name_dsos(struct namer *namer)
{
	const struct dso_table *table = &namer->scan->dsos;
	struct int_map first_by_name = { 0 };

	namer->dsos = xcalloc(table->all.count, sizeof(*namer->dsos));
	for (u32 id = 0; id < table->all.count; id++) {
		const struct dso *dso = table->all.items[id];
		struct named_dso *named = &namer->dsos[id];

		named->name = shown_name(&namer->options, dso);
		named->name_id = *int_map_at(&first_by_name, (uintptr_t)named->name, id);
		if (named->name_id != id)
			named->has_namesake = namer->dsos[named->name_id].has_namesake = true;
	}
	int_map_deinit(&first_by_name);
}

void namer_init(struct namer *namer, const struct scan *scan, const struct naming_options *options,
		const struct symbol_options *symbols)
{
	*namer = (struct namer){
		.scan = scan,
		.options = *options,
		.sources = sources_create(scan->binaries, symbols),
		.shared = xmalloc(sizeof(*namer->shared)),
	};
	*namer->shared = (struct shared_names){ .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP };
	name_dsos(namer);
}

void namer_deinit(struct namer *namer)
{
	if (!namer->scan)
		return;
	free(namer->dsos);
	sources_destroy(namer->sources);
	vector_deinit(&namer->queries);
	hash_index_deinit(&namer->query_index);
	pool_deinit(&namer->shared->pool);
	free(namer->shared);
}

const struct symtab *namer_load_symtab(const struct namer *namer, u32 dso)
{
	const struct scan *scan = namer->scan;
	const struct symtab *symtab =
		binary_symtab(binaries_get(scan->binaries, scan->dsos.all.items[dso]));

	namer->dsos[dso].symtab = symtab;
	return symtab;
}

struct loading {
	const struct namer *namer;
	struct int_map dsos;
};

static void load_one(void *context, size_t index, unsigned worker UNUSED)
{
	const struct loading *loading = context;

	namer_symtab(loading->namer, loading->dsos.pairs.items[index].key);
}

void namer_load_symbols(const struct namer *namer, unsigned workers)
{
	struct loading loading = { .namer = namer };

	/* Sampled DSOs were loaded during the scan; those that only hold callers are left. */
	vector_for_each(part, &namer->scan->parts)
		vector_for_each(frame, &(*part)->stacks.frames)
			int_map_at(&loading.dsos, frame->dso, 0);
	parallel_for(workers, loading.dsos.pairs.count, load_one, &loading);
	int_map_deinit(&loading.dsos);
}

/* Broken stacks bring a great many addresses that are not mapped. */
static bool may_have_source(u32 dso)
{
	return dso != DSO_UNMAPPED_ID;
}

static u32 find_query(const struct namer *namer, u32 dso, u64 address)
{
	const struct source_query *queries = namer->queries.items;

	return hash_index_find(&namer->query_index, hash_mix(hash_mix(0, dso), address), id,
			       queries[id].address == address && queries[id].dso->id == dso);
}

void namer_ask_source(struct namer *namer, u32 dso, u64 address)
{
	if (!may_have_source(dso) || find_query(namer, dso, address) != NO_ID)
		return;
	hash_index_add(&namer->query_index, hash_mix(hash_mix(0, dso), address),
		       namer->queries.count);
	vector_push(&namer->queries, (struct source_query){ .dso = namer->scan->dsos.all.items[dso],
							    .address = address });
}

void namer_answer_sources(struct namer *namer, enum source_detail detail, unsigned workers)
{
	if (detail & ~namer->detail)
		namer->answered = 0;
	namer->detail |= detail;
	if (namer->answered < namer->queries.count)
		sources_look_up(namer->sources, namer->queries.items + namer->answered,
				namer->queries.count - namer->answered, namer->detail, workers);
	namer->answered = namer->queries.count;
}

struct source_chain namer_source(const struct namer *namer, u32 dso, u64 address)
{
	const u32 id = may_have_source(dso) ? find_query(namer, dso, address) : NO_ID;

	return id == NO_ID ? (struct source_chain){ 0 } : namer->queries.items[id].answer;
}

u32 namer_intern(const struct namer *namer, const void *bytes, size_t length)
{
	LOCKED(&namer->shared->lock);
	return pool_add(&namer->shared->pool, length ? bytes : "", length);
}

const char *namer_interned(const struct namer *namer, u32 id)
{
	LOCKED(&namer->shared->lock);
	return pool_string(&namer->shared->pool, id);
}

const char *place_function(const struct namer *namer, const struct place *place)
{
	if (place->inlined)
		return place->source->function;
	return place->symbol ? symtab_name(namer_symtab(namer, place->dso), place->symbol) : NULL;
}

/* Copies of one library share their rows, but different builds do not share a function. */
static u64 shared_symbol(const struct symbol *symbol)
{
	const u64 name = hash_bytes(symbol->raw_name, strlen(symbol->raw_name));

	return hash_mix(hash_mix(name, symbol->start), symbol->end);
}

struct identity place_identity(const struct namer *namer, const struct place *place)
{
	const struct named_dso *dso = &namer->dsos[place->dso];
	const u32 base = dso->name_id * TAG_COUNT;

	if (!place->symbol)
		return (struct identity){ base + TAG_ADDRESS, place->address };
	if (unlikely(namer->options.stable_names)) {
		const char *name = place_function(namer, place);

		return (struct identity){ TAG_NAME, hash_bytes(name, strlen(name)) };
	}
	if (unlikely(place->inlined)) {
		const char *name = place->source->function;

		return (struct identity){ base + TAG_INLINED,
					  hash_mix(shared_symbol(place->symbol),
						   hash_bytes(name, strlen(name))) };
	}
	if (unlikely(dso->has_namesake))
		return (struct identity){ base + TAG_SHARED_SYMBOL, shared_symbol(place->symbol) };
	return (struct identity){ base + TAG_SYMBOL, (uintptr_t)place->symbol };
}

bool places_share_code(const struct namer *namer, const struct place *a, const struct place *b)
{
	const struct identity one = place_identity(namer, a), other = place_identity(namer, b);
	struct dso *const *dsos = namer->scan->dsos.all.items;

	return one.id == other.id && one.number == other.number &&
	       binaries_share_code(namer->scan->binaries, dsos[a->dso], dsos[b->dso]);
}

bool text_add_source_file(struct text *text, const struct namer *namer, const struct place *place)
{
	const char *file = place->source ? place->source->file : NULL;

	if (file)
		text_add(text, namer->options.full_source_paths ? file : basename(file));
	return file;
}

bool text_add_source_position(struct text *text, const struct namer *namer,
			      const struct place *place)
{
	if (text_add_source_file(text, namer, place)) {
		text_add_char(text, ':');
		text_add_decimal(text, place->source->line, 1);
	} else if (place->symbol && place->symbol->made_up && namer->options.stable_names) {
		text_add(text, place_function(namer, place));
	} else if (place->symbol) {
		text_printf(text, "%s+%" PRIu64, place_function(namer, place),
			    place->address - place->symbol->start);
	} else {
		return false;
	}
	return true;
}
