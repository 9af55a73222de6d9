#include "profile/observer.h"

#include "symbols/jit_locator.h"
#include "symbols/symtab.h"

_Static_assert(SAMPLE_BATCH <= TALLY_BATCH, "a batch of samples must fit a batch of entries");

/* A sample, with what the machine knows about it. */
struct sighting {
	const struct sample *sample;
	const struct mapping *mapping; /* of its ip, or NULL */
	u64 address;
	u32 dso;
	u32 thread, comm, cgroup_namespace;
	u32 stack;
};

struct observer {
	struct observer_setup setup;
	struct observations *observations;
	struct locator *locator;
	struct jit_locator *jit;
	struct stack_reader *stack_reader; /* NULL unless stacks are wanted */
	u64 *entries;
	size_t count;
	struct sighting sightings[SAMPLE_BATCH];
};

static NOINLINE void note_new_dso(struct observer *observer, const struct dso *dso)
{
	typeof(observer->observations->sampled_dsos) *sampled =
		&observer->observations->sampled_dsos;

	while (sampled->count <= dso->id)
		vector_push(sampled, false);
	sampled->items[dso->id] = true;
	if (observer->setup.options->wants_symbols)
		binary_preload_symtab(binaries_get(observer->setup.binaries, dso));
}

static ALWAYS_INLINE void locate(struct observer *observer, const struct task *task,
				 struct sighting *sighting)
{
	const struct sample *sample = sighting->sample;
	const struct observations *observations = observer->observations;
	const struct mapping *mapping =
		locator_mapping(observer->locator, task_maps(task, sample->mode), sample->ip);
	const struct dso *dso = mapping ? mapping->dso : NULL;

	sighting->mapping = mapping;
	sighting->address = mapping_address(mapping, sample->ip);
	if (dso && unlikely(dso->kind == DSO_JIT)) {
		const struct jit_place place =
			jit_locate(observer->jit, task->user, mapping, sample->ip, sample->time);

		dso = place.dso;
		sighting->address = place.address;
	}
	sighting->dso = dso ? dso->id : DSO_UNMAPPED_ID;
	if (dso && unlikely(dso->id >= observations->sampled_dsos.count ||
			    !observations->sampled_dsos.items[dso->id]))
		note_new_dso(observer, dso);
}

static void sight(struct observer *observer, const struct sample_batch *batch)
{
	const struct sample_filter *filter = observer->setup.options->filter;
	const bool filters = !sample_filter_is_empty(filter);
	const bool locates = observer->setup.layout->present & BIT(FACET_DSO);
	struct sighting *sighting = observer->sightings;

	for (const struct sample *sample = batch->samples; sample < batch->samples + batch->count;
	     sample++) {
		if (filters && !sample_filter_allows(filter, sample))
			continue;

		const struct task *task = locator_task(observer->locator, sample);
		sighting->sample = sample;
		sighting->thread = task->thread;
		sighting->comm = task->comm;
		sighting->cgroup_namespace = task->cgroup_namespace;
		if (locates)
			locate(observer, task, sighting);
		if (observer->stack_reader)
			sighting->stack = stack_reader_read(observer->stack_reader, sample, task);
		sighting++;
	}
	observer->count = sighting - observer->sightings;
}

static ALWAYS_INLINE u64 facet_of(const struct observer *observer, const struct sighting *sighting,
				  enum facet facet)
{
	const struct sample *sample = sighting->sample;

	switch (facet) {
	case FACET_KIND:
		return kind_of(sample->event->index, sample->mode);
	case FACET_COMM:
		return sighting->comm;
	case FACET_THREAD:
		return sighting->thread;
	case FACET_PID:
		return (u32)sample->pid;
	case FACET_DSO:
		return sighting->dso;
	case FACET_STACK:
		return sighting->stack;
	case FACET_CPU:
		return (u32)sample->cpu;
	case FACET_NAMESPACE:
		return sighting->cgroup_namespace;
	case FACET_PARALLELISM:
		return sample->details->parallelism;
	case FACET_PERIOD_SCALE:
		return 63 - __builtin_clzll(sample->period | 1);
	case FACET_ADDRESS:
		return sighting->address;
	case FACET_IP:
		return sample->ip;
	case FACET_MAP_SIZE:
		return sighting->mapping ? sighting->mapping->end - sighting->mapping->start : 0;
	case FACET_CGROUP:
		return sample->details->cgroup;
	case FACET_TIME:
		return sample->time - sample->time % observer->setup.options->time_quantum;
	case FACET_COUNT:
		break;
	}
	return 0;
}

static ALWAYS_INLINE void fill_facet(const struct observer *observer, enum facet facet)
{
	const struct facet_layout *layout = observer->setup.layout;
	const size_t stride = tally_stride(layout->shape) * sizeof(u64);
	const struct sighting *const end = observer->sightings + observer->count;
	u8 *out = (u8 *)observer->entries + layout->offsets[facet];

	for (const struct sighting *sighting = observer->sightings; sighting < end; sighting++) {
		const u64 wide = facet_of(observer, sighting, facet);
		const u32 narrow = (u32)wide;

		if (facet >= FIRST_WIDE_FACET)
			memcpy(out, &wide, sizeof(wide));
		else
			memcpy(out, &narrow, sizeof(narrow));
		out += stride;
	}
}

static void fill_entries(const struct observer *observer)
{
	const struct tally_shape shape = observer->setup.layout->shape;
	const size_t count = observer->count;
	u64 *entry = observer->entries;

	/* Unrolled, this is one tight loop for each facet, and an absent one costs a test. */
#pragma GCC unroll 64
	for (unsigned facet = 0; facet < FACET_COUNT; facet++)
		if (observer->setup.layout->present & BIT(facet))
			fill_facet(observer, facet);

	for (size_t i = 0; i < count; i++, entry += tally_stride(shape)) {
		const struct sample *sample = observer->sightings[i].sample;

		entry[shape.key_words] = sample->rank;
		entry[tally_sums_at(shape)] = sample->period;
		entry[tally_sums_at(shape) + 1] = 1;
	}
}

static void fill_latencies(const struct observer *observer)
{
	const struct tally_shape shape = observer->setup.layout->shape;
	u64 *latency = observer->entries + tally_sums_at(shape) + COST_WORDS;

	for (size_t i = 0; i < observer->count; i++, latency += tally_stride(shape)) {
		const struct sample *sample = observer->sightings[i].sample;

		*latency = latency_of(sample->period, sample->details->parallelism);
	}
}

void observer_add(struct observer *observer, const struct sample_batch *batch)
{
	sight(observer, batch);
	fill_entries(observer);
	if (observer->setup.layout->present & BIT(FACET_PARALLELISM))
		fill_latencies(observer);
	tally_add(&observer->observations->tally, observer->entries, observer->count, NULL);
}

struct observer *observer_create(const struct observer_setup *setup, struct observations *into)
{
	struct observer *observer = xcalloc(1, sizeof(*observer));

	observer->setup = *setup;
	observer->observations = into;
	observer->locator = locator_create(setup->machine);
	observer->jit = jit_locator_create(setup->binaries);
	observer->entries = xcalloc(SAMPLE_BATCH, tally_stride(setup->layout->shape) * sizeof(u64));
	tally_init(&into->tally, setup->layout->shape);
	stack_table_init(&into->stacks);
	if (setup->layout->present & BIT(FACET_STACK))
		observer->stack_reader =
			stack_reader_create(&setup->options->stacks, setup->unwind_tables,
					    observer->locator, &into->stacks);
	return observer;
}

void observer_destroy(struct observer *observer)
{
	if (observer->stack_reader) {
		observer->observations->unwinding = stack_reader_counts(observer->stack_reader);
		stack_reader_destroy(observer->stack_reader);
	}
	/* Nothing more will be added, and the memory is better spent on rows. */
	hash_index_deinit(&observer->observations->tally.index);
	jit_locator_destroy(observer->jit);
	locator_destroy(observer->locator);
	free(observer->entries);
	free(observer);
}

void observations_deinit(struct observations *observations)
{
	tally_deinit(&observations->tally);
	stack_table_deinit(&observations->stacks);
	vector_deinit(&observations->sampled_dsos);
}
