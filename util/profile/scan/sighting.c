/* The value of each facet for a sighting. */
#include "profile/scan/sighting.h"

#include <sys/mman.h>

static enum sharing sharing_of(const struct mapping *mapping)
{
	if (!mapping || (mapping->dso->kind != DSO_ANONYMOUS && mapping->dso->kind != DSO_JIT))
		return SHARING_FILE;
	return mapping->flags & MAP_SHARED ? SHARING_MEMORY : SHARING_NONE;
}

static ALWAYS_INLINE u64 function_of(const struct observer *observer, const struct location *at)
{
	return function_cache_get(observer->functions, at->dso, at->address);
}

/* The weight of a branch is the time that it took. */
static ALWAYS_INLINE u64 weight_of(const struct observer *observer, size_t index)
{
	if (observer->setup.layout->unit == UNIT_BRANCH)
		return BRANCH_CYCLES(observer->branches[index].branch->flags) ?: 1;
	return observer->sightings[index].sample->details->weight;
}

static ALWAYS_INLINE u64 facet_of(const struct observer *observer, size_t index, enum facet facet)
{
	const struct sighting *sighting = &observer->sightings[index];
	const struct sample *sample = sighting->sample;
	const struct location *own = &sighting->own, *data = &observer->data[index];
	const struct branch_sighting *jump = &observer->branches[index];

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
		return own->dso;
	case FACET_STACK:
		return stack_table_add(&observer->observations->stacks, sighting->stack);
	case FACET_CPU:
		return (u32)sample->cpu;
	case FACET_NAMESPACE:
		return sighting->cgroup_namespace;
	case FACET_PARALLELISM:
		return sighting->parallelism;
	case FACET_PERIOD_SCALE:
		return period_scale(sample->period);
	case FACET_TRACE:
		return trace_values_add(&observer->observations->trace_values,
					traced_event_of(&observer->setup.traced, sample), sample);
	case FACET_ADDRESS:
		return own->address;
	case FACET_IP:
		return own->ip;
	case FACET_MAP_SIZE:
		return own->mapping ? own->mapping->end - own->mapping->start : 0;
	case FACET_CGROUP:
		return sample->details->cgroup;
	case FACET_TIME:
		return sample->time - sample->time % observer->setup.options->time_quantum;
	case FACET_FUNCTION:
		return function_of(observer, own);
	case FACET_FROM_DSO:
		return jump->from.dso;
	case FACET_FROM_ADDRESS:
		return jump->from.address;
	case FACET_FROM_IP:
		return jump->from.ip;
	case FACET_FROM_FUNCTION:
		return function_of(observer, &jump->from);
	case FACET_SAMPLED_DSO:
		return jump->of_sample->own.dso;
	case FACET_SAMPLED_ADDRESS:
		return jump->of_sample->own.address;
	case FACET_SAMPLED_IP:
		return sample->ip;
	case FACET_BRANCH_FLAGS:
		return BRANCH_OUTCOME(jump->branch->flags);
	case FACET_CYCLES:
	case FACET_CYCLE_SUM:
		return BRANCH_CYCLES(jump->branch->flags);
	case FACET_TIMED_SUM:
		return BRANCH_CYCLES(jump->branch->flags) != 0;
	case FACET_HISTORY_LENGTH:
		return observer->history_lengths[index];
	case FACET_BLOCK_SPAN:
		return jump->block_span;
	case FACET_DATA_DSO:
		return data->dso;
	case FACET_DATA_ADDRESS:
		return data->address;
	case FACET_DATA_IP:
		return sample->address;
	case FACET_DATA_SHARING:
		return sharing_of(data->mapping);
	case FACET_DATA_SOURCE:
		return sample->details->data_source;
	case FACET_PHYSICAL_ADDRESS:
		return sample->details->physical_address;
	case FACET_DATA_PAGE_SIZE:
		return sample->details->data_page_size;
	case FACET_CODE_PAGE_SIZE:
		return sample->details->code_page_size;
	case FACET_TRANSACTION:
		return sample->details->transaction;
	case FACET_WEIGHT:
	case FACET_WEIGHT_SUM:
		return weight_of(observer, index);
	case FACET_WEIGHT2:
	case FACET_WEIGHT2_SUM:
		return sample->details->instruction_latency;
	case FACET_WEIGHT3:
	case FACET_WEIGHT3_SUM:
		return sample->details->third_weight;
	case FACET_COUNT:
		break;
	}
	return 0;
}

static ALWAYS_INLINE void fill_facet(const struct observer *observer, enum facet facet)
{
	const struct facet_layout *layout = observer->setup.layout;
	const size_t stride = tally_stride(layout->shape) * sizeof(u64);
	const size_t count = observer->count;
	u8 *out = (u8 *)observer->entries + layout->offsets[facet];

#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++) {
		const u64 wide = facet_of(observer, i, facet);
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
		const struct sighting *sighting = &observer->sightings[i];

		*latency = latency_of(sighting->sample->period, sighting->parallelism);
	}
}

static void weigh_entries(const struct observer *observer)
{
	const struct tally_shape shape = observer->setup.layout->shape;
	u64 *entry = observer->entries;

	for (size_t i = 0; i < observer->count; i++, entry += tally_stride(shape)) {
		const u64 weight = weight_of(observer, i) ?: 1;
		const u32 scale = period_scale(weight);

		entry[tally_sums_at(shape)] = weight;
		if (observer->setup.layout->present & BIT(FACET_PERIOD_SCALE))
			memcpy((u8 *)entry + observer->setup.layout->offsets[FACET_PERIOD_SCALE],
			       &scale, sizeof(scale));
	}
}

/* The periods count the branches. Each sample is counted once, with its oldest branch. */
static void split_entries(const struct observer *observer)
{
	const struct tally_shape shape = observer->setup.layout->shape;
	u64 *entry = observer->entries;

	for (size_t i = 0; i < observer->count; i++, entry += tally_stride(shape)) {
		const struct sample *sample = observer->sightings[i].sample;
		const struct branches *all = &sample->details->branches;
		const size_t age = observer->branches[i].branch - all->items;

		entry[shape.key_words] = branch_rank(sample, age);
		entry[tally_sums_at(shape)] = 1;
		entry[tally_sums_at(shape) + 1] = age == all->count - 1;
	}
}

void observer_write_entries(const struct observer *observer)
{
	fill_entries(observer);
	if (observer->setup.layout->unit == UNIT_ACCESS)
		weigh_entries(observer);
	if (observer->setup.layout->unit == UNIT_BRANCH)
		split_entries(observer);
	if (observer->setup.layout->present & BIT(FACET_PARALLELISM))
		fill_latencies(observer);
}
