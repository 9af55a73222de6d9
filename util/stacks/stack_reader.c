#include "stacks/stack_reader.h"

#include "base/memory.h"
#include "stacks/kernel_entry.h"
#include "symbols/jit_locator.h"

#define FRAME_CACHE_BITS 14
#define STRETCH_CACHE_BITS 15
#define STRETCH_FRAMES 8

/* The times at which something holds, both included. Only generated code sets a limit. */
struct lifetime {
	u64 since, until;
};

#define FOREVER ((struct lifetime){ 0, UINT64_MAX })
#define NOT_TO_BE_CACHED ((struct lifetime){ UINT64_MAX, 0 })

/* In both caches, a context of 0 marks an unused entry. */
struct cached_frame {
	u64 context;
	u64 address;
	struct lifetime lifetime;
	u32 frame;
};

/* Most of a stack has been seen before. A stretch leads from a node across several frames. */
struct cached_stretch {
	u64 context;
	u32 caller, node;
	struct lifetime lifetime;
	u64 addresses[STRETCH_FRAMES];
};

struct stack_reader {
	struct chain_finder finder;
	struct history history;
	struct jit_locator *jit;
	struct kernel_entries kernel;
	u64 time; /* of the sample being read */
	struct stack_table *table;
	VECTOR(struct sample_frame) frames;
	VECTOR(struct stack_node) latest; /* by thread; kept only for borrowing */
	struct cached_stretch stretches[BIT(STRETCH_CACHE_BITS)];
	struct cached_frame cache[BIT(FRAME_CACHE_BITS)];
};

struct stack_reader *stack_reader_create(const struct stack_options *options,
					 struct unwind_tables *tables, struct locator *locator,
					 struct stack_table *table)
{
	struct stack_reader *reader = bulk_table(sizeof(*reader));

	reader->jit = jit_locator_create(unwind_tables_binaries(tables));
	chain_finder_init(&reader->finder, options, tables, locator, reader->jit);
	reader->kernel = (struct kernel_entries){ unwind_tables_binaries(tables), locator };
	reader->table = table;
	return reader;
}

void stack_reader_destroy(struct stack_reader *reader)
{
	if (!reader)
		return;
	chain_finder_deinit(&reader->finder);
	history_deinit(&reader->history);
	jit_locator_destroy(reader->jit);
	kernel_entries_deinit(&reader->kernel);
	vector_deinit(&reader->frames);
	vector_deinit(&reader->latest);
	bulk_free(reader, sizeof(*reader));
}

const past_branches *stack_reader_branches(const struct stack_reader *reader)
{
	return &reader->history.branches;
}

const struct unwind_counts *stack_reader_counts(const struct stack_reader *reader)
{
	return &reader->finder.counts;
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

static struct stack_frame locate(struct stack_reader *reader, const struct chain_run *run,
				 u64 address, struct lifetime *lifetime)
{
	struct chain_finder *finder = &reader->finder;
	const struct mapping *mapping =
		locator_mapping(finder->locator, run->maps, address - run->returns);
	struct stack_frame place = { .dso = DSO_UNMAPPED_ID, .mode = run->mode };

	*lifetime = FOREVER;
	if (mapping && mapping->dso->kind == DSO_JIT)
		return place_in_jit(reader, run, mapping, address, lifetime);
	if (mapping) {
		place.dso = mapping->dso->id;
		place.moved_back = run->returns && unwinder_return_site(finder->unwinder, mapping,
									address) == AFTER_CALL;
	}
	place.address = mapping_address(mapping, address) - place.moved_back;
	return place;
}

/* What decides the frame at an address, apart from the time. A pointer's top bits are free. */
static u64 context_of(const struct chain_run *run)
{
	return (u64)(uintptr_t)run->maps << 4 | run->mode << 1 | run->returns;
}

static bool holds_now(const struct stack_reader *reader, struct lifetime lifetime)
{
	return lifetime.since <= reader->time && reader->time <= lifetime.until;
}

static NOINLINE void fill_frame(struct stack_reader *reader, const struct chain_run *run, u32 index,
				struct cached_frame *cached)
{
	const unaligned_u64 *const word = &run->addresses[index];
	const u64 address = *word;
	const bool is_ambiguous = run->mode == MODE_KERNEL && run->returns &&
				  kernel_function_starts_at(&reader->kernel, run->maps, address);
	struct chain_run as_found = *run;

	if (is_ambiguous)
		as_found.returns = !kernel_is_entry_stub(&reader->kernel, run->maps, word[-1]);

	const struct stack_frame place = locate(reader, &as_found, address, &cached->lifetime);
	if (is_ambiguous)
		cached->lifetime = NOT_TO_BE_CACHED;
	cached->context = context_of(run);
	cached->address = address;
	cached->frame = stack_table_frame(reader->table, &place);
}

static ALWAYS_INLINE const struct cached_frame *frame_at(struct stack_reader *reader,
							 const struct chain_run *run, u32 index)
{
	const u64 address = run->addresses[index];
	struct cached_frame *cached =
		&reader->cache[hash_mix(run->returns, address) % ARRAY_SIZE(reader->cache)];

	if (unlikely(cached->address != address || cached->context != context_of(run) ||
		     !holds_now(reader, cached->lifetime)))
		fill_frame(reader, run, index, cached);
	return cached;
}

struct sample_frames stack_reader_frames(struct stack_reader *reader, const struct sample *sample,
					 const struct task *task)
{
	const chain_runs *chain = chain_finder_find(&reader->finder, sample, task);

	reader->time = sample->time;
	reader->frames.count = 0;
	vector_for_each(run, chain) {
		struct sample_frame *frames = vector_extend(&reader->frames, run->count);

		for (u32 i = 0; i < run->count; i++)
			frames[i] = (struct sample_frame){ run->addresses[i],
							   frame_at(reader, run, i)->frame };
	}
	return (struct sample_frames){ reader->table, reader->frames.items, reader->frames.count };
}

static u64 stretch_context(const struct chain_run *stretch)
{
	return context_of(stretch) << 4 | stretch->count;
}

static NOINLINE void fill_stretch(struct stack_reader *reader, const struct chain_run *stretch,
				  u32 caller, struct cached_stretch *cached)
{
	*cached = (struct cached_stretch){ stretch_context(stretch), caller, caller,
					   .lifetime = FOREVER };
	for (u32 i = stretch->count; i--;) {
		const struct cached_frame *callee = frame_at(reader, stretch, i);

		cached->addresses[i] = stretch->addresses[i];
		cached->lifetime.since = MAX(cached->lifetime.since, callee->lifetime.since);
		cached->lifetime.until = MIN(cached->lifetime.until, callee->lifetime.until);
		cached->node = stack_table_node(reader->table, cached->node, callee->frame);
	}
}

/*
 * Takes `count` frames off the outer end of the run, and adds them below `caller`. The hash is of
 * all the addresses so far rather than of `caller`, so that one probe need not wait for the last.
 */
static ALWAYS_INLINE u32 add_stretch(struct stack_reader *reader, struct chain_run *run, u32 count,
				     u32 caller, u64 *hash)
{
	struct chain_run stretch = *run;
	u64 sum = 0;

	run->count -= count;
	stretch.addresses += run->count;
	stretch.count = count;
#pragma GCC unroll 8
	for (u32 i = 0; i < count; i++)
		sum = sum * 9 + stretch.addresses[i];
	*hash = hash_mix(*hash, sum);

	struct cached_stretch *cached = &reader->stretches[*hash % ARRAY_SIZE(reader->stretches)];

	if (cached->caller != caller || cached->context != stretch_context(&stretch) ||
	    !holds_now(reader, cached->lifetime) ||
	    memcmp(cached->addresses, stretch.addresses, count * sizeof(u64)) != 0)
		fill_stretch(reader, &stretch, caller, cached);
	return cached->node;
}

static struct stack_node read_own_stack(struct stack_reader *reader, const struct sample *sample,
					const struct task *task)
{
	const chain_runs *chain = chain_finder_find(&reader->finder, sample, task);
	u32 caller = EMPTY_STACK;
	u64 hash = 0;

	if (reader->finder.options.with_branches) {
		history_read(&reader->history, sample, reader->finder.options.max_depth);
		chain = history_join(&reader->history, chain, reader->finder.locator, task,
				     sample->mode);
	}
	if (!chain->count)
		return NO_STACK;
	reader->time = sample->time;
	for (size_t i = chain->count; i--;) {
		struct chain_run run = chain->items[i];

		/* The innermost address varies most, and would spoil its stretch. */
		run.addresses += !i;
		run.count -= !i;
		while (run.count >= STRETCH_FRAMES)
			caller = add_stretch(reader, &run, STRETCH_FRAMES, caller, &hash);
		if (run.count)
			caller = add_stretch(reader, &run, run.count, caller, &hash);
	}

	const struct stack_node leaf = { caller, frame_at(reader, chain->items, 0)->frame };

	stack_table_prefetch(reader->table, leaf);
	return leaf;
}

static struct stack_node read_or_borrow_stack(struct stack_reader *reader,
					      const struct sample *sample, const struct task *task)
{
	while (reader->latest.count <= task->thread)
		vector_push(&reader->latest, NO_STACK);
	if (event_has_fields(sample->event, SAMPLE_CALLCHAIN))
		reader->latest.items[task->thread] = read_own_stack(reader, sample, task);
	return reader->latest.items[task->thread];
}

struct stack_node stack_reader_read(struct stack_reader *reader, const struct sample *sample,
				    const struct task *task)
{
	return (reader->finder.options.borrow_stacks ? read_or_borrow_stack
						     : read_own_stack)(reader, sample, task);
}
