#include "stacks/stack_reader.h"

#include "base/memory.h"
#include "stacks/chain_finder.h"
#include "symbols/jit_locator.h"

#define FRAME_CACHE_BITS 14
#define REMEMBERED_THREADS 64

/* The times at which something holds, both included. Only generated code sets a limit. */
struct lifetime {
	u64 since, until;
};

#define FOREVER ((struct lifetime){ 0, UINT64_MAX })

struct cached_frame {
	u64 address;
	const struct maps *maps;
	u32 frame;
	u32 kind; /* of the run; 0 in an unused entry */
	struct lifetime lifetime;
};

struct path_step {
	u64 address;
	u32 node;
};

/* The outermost run of a thread's previous stack, outermost first. The next mostly repeats it. */
struct path {
	const struct maps *maps;
	u32 kind;
	struct lifetime lifetime;
	VECTOR(struct path_step) steps;
};

struct stack_reader {
	struct chain_finder finder;
	struct jit_locator *jit;
	u64 time; /* of the sample being read */
	struct stack_table *table;
	VECTOR(struct sample_frame) frames;
	struct path paths[REMEMBERED_THREADS];
	struct cached_frame cache[BIT(FRAME_CACHE_BITS)];
};

void unwind_counts_add(struct unwind_counts *sum, const struct unwind_counts *counts)
{
	sum->attempted += counts->attempted;
	sum->cut_short += counts->cut_short;
	sum->no_rule += counts->no_rule;
	sum->unsupported += counts->unsupported;
	sum->copy_size = MAX(sum->copy_size, counts->copy_size);
}

struct stack_reader *stack_reader_create(const struct stack_options *options,
					 struct unwind_tables *tables, struct locator *locator,
					 struct stack_table *table)
{
	struct stack_reader *reader = xcalloc(1, sizeof(*reader));

	chain_finder_init(&reader->finder, options, tables, locator);
	reader->jit = jit_locator_create(unwind_tables_binaries(tables));
	reader->table = table;
	return reader;
}

void stack_reader_destroy(struct stack_reader *reader)
{
	if (!reader)
		return;
	chain_finder_deinit(&reader->finder);
	jit_locator_destroy(reader->jit);
	vector_deinit(&reader->frames);
	for (size_t i = 0; i < ARRAY_SIZE(reader->paths); i++)
		vector_deinit(&reader->paths[i].steps);
	free(reader);
}

struct unwind_counts stack_reader_counts(const struct stack_reader *reader)
{
	return reader->finder.counts;
}

static struct stack_frame place_in_jit(struct stack_reader *reader, const struct chain_run *run,
				       const struct mapping *mapping, u64 address,
				       struct lifetime *lifetime)
{
	const struct jit_place place =
		jit_locate(reader->jit, run->maps, mapping, address - run->returns, reader->time);

	*lifetime = (struct lifetime){ place.since, place.until };
	return (struct stack_frame){ place.address, place.dso->id, run->mode, run->returns };
}

static struct sample_frame locate(struct stack_reader *reader, const struct chain_run *run,
				  u64 address, struct lifetime *lifetime)
{
	struct chain_finder *finder = &reader->finder;
	const struct mapping *mapping =
		locator_mapping(finder->locator, run->maps, address - run->returns);
	struct stack_frame place = { .dso = DSO_UNMAPPED_ID, .mode = run->mode };

	*lifetime = FOREVER;
	if (mapping && mapping->dso->kind == DSO_JIT)
		return (struct sample_frame){
			address, mapping, place_in_jit(reader, run, mapping, address, lifetime)
		};
	if (mapping) {
		place.dso = mapping->dso->id;
		place.moved_back = run->returns && unwinder_return_site(finder->unwinder, mapping,
									address) == AFTER_CALL;
	}
	place.address = mapping_address(mapping, address) - place.moved_back;
	return (struct sample_frame){ address, mapping, place };
}

struct sample_frames stack_reader_frames(struct stack_reader *reader, const struct sample *sample,
					 const struct task *task)
{
	const chain_runs *chain = chain_finder_find(&reader->finder, sample, task);
	struct lifetime lifetime;

	reader->time = sample->time;
	reader->frames.count = 0;
	vector_for_each(run, chain)
		for (u32 i = 0; i < run->count; i++)
			vector_push(&reader->frames,
				    locate(reader, run, run->addresses[i], &lifetime));
	return (struct sample_frames){ reader->frames.items, reader->frames.count };
}

static u32 run_kind(const struct chain_run *run)
{
	return run->mode << 1 | run->returns;
}

static bool holds_now(const struct stack_reader *reader, struct lifetime lifetime)
{
	return lifetime.since <= reader->time && reader->time <= lifetime.until;
}

static NOINLINE void fill_cache(struct stack_reader *reader, const struct chain_run *run,
				u64 address, struct cached_frame *cached)
{
	struct lifetime lifetime;
	const struct stack_frame place = locate(reader, run, address, &lifetime).place;

	*cached =
		(struct cached_frame){ address, run->maps, stack_table_frame(reader->table, &place),
				       run_kind(run), lifetime };
}

static ALWAYS_INLINE const struct cached_frame *frame_at(struct stack_reader *reader,
							 const struct chain_run *run, u64 address)
{
	struct cached_frame *cached =
		&reader->cache[hash_mix(run->returns, address) % ARRAY_SIZE(reader->cache)];

	if (unlikely(cached->address != address || cached->maps != run->maps ||
		     cached->kind != run_kind(run) || !holds_now(reader, cached->lifetime)))
		fill_cache(reader, run, address, cached);
	return cached;
}

static u32 add_outermost_run(struct stack_reader *reader, struct path *path,
			     const struct chain_run *run)
{
	const unaligned_u64 *outermost = run->addresses + run->count - 1;
	size_t depth = 0;

	if (path->maps == run->maps && path->kind == run_kind(run) &&
	    holds_now(reader, path->lifetime)) {
		const size_t limit = MIN(path->steps.count, run->count);

		while (depth < limit && path->steps.items[depth].address == *(outermost - depth))
			depth++;
	}
	if (!depth)
		path->lifetime = FOREVER;
	path->maps = run->maps;
	path->kind = run_kind(run);
	path->steps.count = 0;

	struct path_step *steps = vector_extend(&path->steps, run->count);
	u32 node = depth ? steps[depth - 1].node : EMPTY_STACK;

	for (; depth < run->count; depth++) {
		const u64 address = *(outermost - depth);
		const struct cached_frame *callee = frame_at(reader, run, address);

		path->lifetime.since = MAX(path->lifetime.since, callee->lifetime.since);
		path->lifetime.until = MIN(path->lifetime.until, callee->lifetime.until);
		node = stack_table_node(reader->table, node, callee->frame);
		steps[depth] = (struct path_step){ address, node };
	}
	return node;
}

u32 stack_reader_read(struct stack_reader *reader, const struct sample *sample,
		      const struct task *task)
{
	const chain_runs *chain = chain_finder_find(&reader->finder, sample, task);

	if (!chain->count)
		return EMPTY_STACK;
	reader->time = sample->time;

	struct path *path = &reader->paths[task->thread % ARRAY_SIZE(reader->paths)];
	const struct chain_run *run = &vector_last(chain);
	u32 node = add_outermost_run(reader, path, run);

	while (run > chain->items) {
		run--;
		for (u32 i = run->count; i--;)
			node = stack_table_node(reader->table, node,
						frame_at(reader, run, run->addresses[i])->frame);
	}
	return node;
}
