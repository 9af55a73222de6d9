/* Finds out what the machine knows about each sample, and counts the result. */
#include "profile/scan/sighting.h"
#include "symbols/binary.h"

_Static_assert(SAMPLE_BATCH <= TALLY_BATCH, "a batch of samples must fit a batch of entries");

static void meet_dso(struct observer *observer, const struct dso *dso)
{
	while (observer->known_dsos.count <= dso->id)
		vector_push(&observer->known_dsos, false);
	if (observer->known_dsos.items[dso->id])
		return;
	observer->known_dsos.items[dso->id] = true;
	if (observer->functions)
		function_cache_add_dso(observer->functions, dso);
	if (observer->setup.options->wants_symbols)
		binary_preload_symtab(binaries_get(observer->setup.binaries, dso));
}

/* A range is marked once there is nothing more to do for addresses in it. JIT code never is. */
static NOINLINE void visit_range(struct observer *observer, struct cached_range *range, u64 time,
				 struct location *location)
{
	const struct dso *dso = range->mapping ? range->mapping->dso : NULL;

	range->marked = !dso || dso->kind != DSO_JIT;
	if (!range->marked) {
		const struct jit_place place =
			jit_locate(observer->jit, range->maps, range->mapping, location->ip, time);

		dso = place.dso;
		location->dso = dso->id;
		location->address = place.address;
	}
	if (dso)
		meet_dso(observer, dso);
}

static ALWAYS_INLINE void locate_in(struct observer *observer, struct cached_range *range,
				    const struct sample *sample, u64 ip, struct location *location)
{
	location->mapping = range->mapping;
	location->ip = ip;
	location->address = ip + range->bias;
	location->dso = range->dso;
	if (unlikely(!range->marked))
		visit_range(observer, range, sample->time, location);
}

static ALWAYS_INLINE struct location locate_other(struct observer *observer,
						  const struct task *task,
						  const struct sample *sample, u64 address)
{
	struct location location;

	locate_in(observer, locator_any_range(observer->locator, task, sample->mode, address),
		  sample, address, &location);
	return location;
}

static void sight_stack(struct observer *observer, struct sighting *sighting,
			const struct task *task)
{
	sighting->stack = stack_reader_read(observer->stack_reader, sighting->sample, task);
	if (!(observer->setup.layout->present & BIT(FACET_HISTORY_LENGTH)))
		return;

	const past_branches *branches = stack_reader_branches(observer->stack_reader);
	observer->history_lengths[sighting - observer->sightings] = branches->count;
	vector_for_each(branch, branches)
		vector_push(&observer->histories, *branch);
}

/* A stack may be stitched to, or borrowed from, one that the thread had under another name. */
static NOINLINE bool pass_over(struct observer *observer, struct sighting *sighting,
			       const struct task *task)
{
	const struct scan_options *options = observer->setup.options;

	if (stacks_need_order(&options->stacks) || options->wants_task(options->task_context, task))
		return false;
	sighting->own = (struct location){ .dso = DSO_UNMAPPED_ID };
	sighting->stack = NO_STACK;
	observer->history_lengths[sighting - observer->sightings] = 0;
	return true;
}

static void sight(struct observer *observer, const struct sample_batch *batch)
{
	const struct sample_filter *filter = observer->setup.options->filter;
	const bool filters = !sample_filter_is_empty(filter);
	const bool picks_tasks = observer->setup.options->wants_task;
	const struct facet_layout *layout = observer->setup.layout;
	const bool locates =
		layout->present & BIT(layout->unit == UNIT_BRANCH ? FACET_SAMPLED_DSO : FACET_DSO);
	const struct sample *const end = batch->samples + batch->count;
	struct locator *const locator = observer->locator;
	struct stack_reader *const stack_reader = observer->stack_reader;
	struct sighting *sighting = observer->sightings;

	for (const struct sample *sample = batch->samples; sample < end; sample++) {
		if (unlikely(filters) && !sample_filter_allows(filter, sample))
			continue;

		const struct task *task = locator_task(locator, sample);
		sighting->sample = sample;
		sighting->thread = task->thread;
		sighting->comm = task->comm;
		sighting->cgroup_namespace = task->cgroup_namespace;
		if (unlikely(picks_tasks) && pass_over(observer, sighting, task)) {
			sighting++;
			continue;
		}
		sighting->own.ip = sample->ip;
		if (locates)
			locate_in(observer,
				  locator_range(locator, task_maps(task, sample->mode), sample->ip),
				  sample, sample->ip, &sighting->own);
		if (unlikely(stack_reader))
			sight_stack(observer, sighting, task);
		sighting++;
	}
	observer->count = sighting - observer->sightings;
}

static void sight_parallelism(struct observer *observer)
{
	for (size_t i = 0; i < observer->count; i++)
		observer->sightings[i].parallelism =
			locator_parallelism(observer->locator, observer->sightings[i].sample);
}

static void sum_histories(struct observer *observer, const u32 *observations)
{
	for (size_t i = 0, start = 0; i < observer->count; start += observer->history_lengths[i++])
		history_sums_add(&observer->observations->history_sums, observations[i],
				 observer->histories.items + start, observer->history_lengths[i]);
	observer->histories.count = 0;
}

static void count_sightings(struct observer *observer)
{
	const bool has_histories = observer->setup.layout->present & BIT(FACET_HISTORY_LENGTH);
	u32 ids[SAMPLE_BATCH];

	observer_write_entries(observer);
	tally_add(&observer->observations->tally, observer->entries, observer->count,
		  has_histories ? ids : NULL);
	if (has_histories)
		sum_histories(observer, ids);
	observer->count = 0;
}

/* The kernel's recorded mapping ends before some of its variables do. */
static NOINLINE void look_beyond_kernel(struct observer *observer, const struct task *task,
					struct location *location)
{
	const struct dso *kernel = task->origin->kernel;
	const struct mapping *text = kernel && location->ip > kernel->reference_address
					     ? locator_mapping(observer->locator, task->kernel,
							       kernel->reference_address)
					     : NULL;

	if (text && text->dso == kernel &&
	    symbol_is_named(
		    symtab_find(binary_symtab(binaries_get(observer->setup.binaries, kernel)),
				location->ip + text->bias)))
		*location = (struct location){ .mapping = text,
					       .ip = location->ip,
					       .address = location->ip + text->bias,
					       .dso = kernel->id };
}

static void sight_data(struct observer *observer)
{
	for (size_t i = 0; i < observer->count; i++) {
		const struct sample *sample = observer->sightings[i].sample;
		const struct task *task = locator_task(observer->locator, sample);

		observer->data[i] = locate_other(observer, task, sample, sample->address);
		if (!observer->data[i].mapping && sample->mode == MODE_KERNEL)
			look_beyond_kernel(observer, task, &observer->data[i]);
	}
}

static u32 block_span(const struct location *start, const struct location *end)
{
	const u64 distance = end->address - start->address;

	return start->dso == end->dso && distance < UINT32_MAX ? distance + 1 : 0;
}

static void sight_branches_of(struct observer *observer, const struct sighting *of_sample)
{
	const struct sample *sample = of_sample->sample;
	const struct task *task = locator_task(observer->locator, sample);
	const struct branches *all = &sample->details->branches;
	/* If only some kinds were recorded, others may lie between two of them. */
	const bool has_blocks = sample->event->attr.branch_sample_type & BRANCH_SAMPLE_ANY;
	struct location target = { .dso = NO_ID };

	for (size_t age = all->count; age--;) {
		const struct branch *branch = &all->items[age];
		struct branch_sighting *jump = &observer->branches[observer->count];

		jump->of_sample = of_sample;
		jump->branch = branch;
		jump->from = locate_other(observer, task, sample, branch->from);
		jump->block_span = has_blocks ? block_span(&target, &jump->from) : 0;
		target = locate_other(observer, task, sample, branch->to);
		observer->sightings[observer->count] = *of_sample;
		observer->sightings[observer->count].own = target;
		branch_kinds_count(&observer->observations->branch_kinds, branch);
		if (++observer->count == SAMPLE_BATCH)
			count_sightings(observer);
	}
}

/* Replaces the sightings of samples by those of their branches, and counts them. */
static void count_branches(struct observer *observer)
{
	const size_t count = observer->count;
	struct sighting of_samples[SAMPLE_BATCH];

	memcpy(of_samples, observer->sightings, count * sizeof(*of_samples));
	observer->count = 0;
	for (size_t i = 0; i < count; i++)
		sight_branches_of(observer, &of_samples[i]);
	count_sightings(observer);
}

void observer_add(struct observer *observer, const struct sample_batch *batch)
{
	sight(observer, batch);
	if (observer->setup.layout->present & BIT(FACET_PARALLELISM))
		sight_parallelism(observer);
	if (observer->setup.layout->present & BIT(FACET_DATA_DSO))
		sight_data(observer);
	if (observer->setup.layout->unit == UNIT_BRANCH)
		count_branches(observer);
	else
		count_sightings(observer);
}

struct observer *observer_create(const struct observer_setup *setup, struct observations *into)
{
	struct observer *observer = xcalloc(1, sizeof(*observer));

	observer->setup = *setup;
	observer->observations = into;
	observer->locator = locator_create(setup->machine);
	observer->jit = jit_locator_create(setup->binaries);
	if (setup->layout->present & (BIT(FACET_FUNCTION) | BIT(FACET_FROM_FUNCTION)))
		observer->functions = function_cache_create(setup->binaries);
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
		unwind_counts_add(&observer->observations->unwinding,
				  stack_reader_counts(observer->stack_reader));
		stack_reader_destroy(observer->stack_reader);
	}
	/* Nothing more will be added, and the memory is better spent on rows. */
	hash_index_deinit(&observer->observations->tally.index);
	if (observer->functions)
		function_cache_destroy(observer->functions);
	jit_locator_destroy(observer->jit);
	locator_destroy(observer->locator);
	vector_deinit(&observer->known_dsos);
	vector_deinit(&observer->histories);
	free(observer->entries);
	free(observer);
}

void observations_deinit(struct observations *observations)
{
	tally_deinit(&observations->tally);
	stack_table_deinit(&observations->stacks);
	unwind_counts_deinit(&observations->unwinding);
	history_sums_deinit(&observations->history_sums);
	trace_values_deinit(&observations->trace_values);
}
