#include "stacks/stack_reader.h"

#include "base/memory.h"
#include "stacks/chain_finder.h"
#include "symbols/jit_locator.h"

#define FRAME_CACHE_BITS 14
#define STRETCH_CACHE_BITS 14
#define STRETCH_FRAMES 8

/* The times at which something holds, both included. Only generated code sets a limit. */
struct lifetime {
	u64 since, until;
};

#define FOREVER ((struct lifetime){ 0, UINT64_MAX })

/* In both caches, a context of 0 marks an unused entry. */
struct cached_frame {
	u64 context;
	u64 address;
	struct lifetime lifetime;
	u32 frame;
};

/* Most of a stack has been seen before, and is crossed several frames at a time. */
struct cached_stretch {
	u64 context;
	u32 caller, node;
	struct lifetime lifetime;
	u64 addresses[STRETCH_FRAMES];
};

struct stack_reader {
	struct chain_finder finder;
	struct jit_locator *jit;
	u64 time; /* of the sample being read */
	struct stack_table *table;
	VECTOR(struct sample_frame) frames;
	struct cached_stretch stretches[BIT(STRETCH_CACHE_BITS)];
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
	struct stack_reader *reader = bulk_zeroed(sizeof(*reader));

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
	bulk_free(reader, sizeof(*reader));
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

/* Everything but the address and the time that decides what a frame is. */
static u64 context_of(const struct chain_run *run)
{
	return (u64)(uintptr_t)run->maps << 4 | run->mode << 1 | run->returns;
}

static bool holds_now(const struct stack_reader *reader, struct lifetime lifetime)
{
	return lifetime.since <= reader->time && reader->time <= lifetime.until;
}

static NOINLINE void fill_frame(struct stack_reader *reader, const struct chain_run *run,
				u64 address, struct cached_frame *cached)
{
	const struct stack_frame place = locate(reader, run, address, &cached->lifetime).place;

	cached->context = context_of(run);
	cached->address = address;
	cached->frame = stack_table_frame(reader->table, &place);
}

static ALWAYS_INLINE const struct cached_frame *frame_at(struct stack_reader *reader,
							 const struct chain_run *run, u64 address)
{
	struct cached_frame *cached =
		&reader->cache[hash_mix(run->returns, address) % ARRAY_SIZE(reader->cache)];

	if (unlikely(cached->address != address || cached->context != context_of(run) ||
		     !holds_now(reader, cached->lifetime)))
		fill_frame(reader, run, address, cached);
	return cached;
}

static NOINLINE void fill_stretch(struct stack_reader *reader, const struct chain_run *run,
				  u32 caller, const unaligned_u64 *addresses,
				  struct cached_stretch *cached)
{
	*cached = (struct cached_stretch){ context_of(run), caller, caller, .lifetime = FOREVER };
	for (unsigned i = STRETCH_FRAMES; i--;) {
		const struct cached_frame *callee = frame_at(reader, run, addresses[i]);

		cached->addresses[i] = addresses[i];
		cached->lifetime.since = MAX(cached->lifetime.since, callee->lifetime.since);
		cached->lifetime.until = MIN(cached->lifetime.until, callee->lifetime.until);
		cached->node = stack_table_node(reader->table, cached->node, callee->frame);
	}
}

/* The hash is of all the addresses so far rather than of `caller`, so that probes can overlap. */
static u32 add_stretch(struct stack_reader *reader, const struct chain_run *run, u32 caller,
		       const unaligned_u64 *addresses, u64 *hash)
{
	u64 sum = 0;

#pragma GCC unroll 8
	for (unsigned i = 0; i < STRETCH_FRAMES; i++)
		sum = sum * 9 + addresses[i];
	*hash = hash_mix(*hash, sum);

	struct cached_stretch *cached = &reader->stretches[*hash % ARRAY_SIZE(reader->stretches)];

	if (cached->caller != caller || cached->context != context_of(run) ||
	    !holds_now(reader, cached->lifetime) ||
	    memcmp(cached->addresses, addresses, sizeof(cached->addresses)))
		fill_stretch(reader, run, caller, addresses, cached);
	return cached->node;
}

u32 stack_reader_read(struct stack_reader *reader, const struct sample *sample,
		      const struct task *task)
{
	const chain_runs *chain = chain_finder_find(&reader->finder, sample, task);
	u32 node = EMPTY_STACK;
	u64 hash = 0;

	reader->time = sample->time;
	for (size_t i = chain->count; i--;) {
		const struct chain_run *run = &chain->items[i];
		u32 left = run->count;

		while (left >= STRETCH_FRAMES) {
			left -= STRETCH_FRAMES;
			node = add_stretch(reader, run, node, run->addresses + left, &hash);
		}
		while (left--)
			node = stack_table_node(reader->table, node,
						frame_at(reader, run, run->addresses[left])->frame);
	}
	return node;
}
