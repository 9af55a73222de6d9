#include "profile/replay.h"

#include "symbols/jit_locator.h"

struct replay {
	const struct namer *namer;
	const struct replay_options *options;
	replay_task *task;
	void *context;
	struct gate gate;
	struct replayer *replayers[WORKER_LIMIT]; /* NULL until the worker gets samples */
};

struct replayer {
	const struct replay *replay;
	struct locator *locator;
	struct jit_locator *jit;
	struct stack_reader *stack_reader;
	struct stack_table frames; /* it gets no stacks */
	struct filter_cache filter_cache;
	u64 *observation; /* room for one */

	const struct sample *first, *next, *end;
	const struct sample *sample;
	const struct task *task;
	bool has_places;
	struct place places[SAMPLE_BATCH]; /* where the samples of the batch were taken */
};

static struct replayer *replayer_create(const struct replay *replay)
{
	const struct scan *scan = replay->namer->scan;
	struct replayer *replayer = xcalloc(1, sizeof(*replayer));

	replayer->replay = replay;
	replayer->locator = locator_create(&scan->recordings.items[0]->machine);
	replayer->jit = jit_locator_create(scan->binaries);
	stack_table_init(&replayer->frames);
	replayer->stack_reader = stack_reader_create(&replay->options->stacks, scan->unwind_tables,
						     replayer->locator, &replayer->frames);
	replayer->observation = xcalloc(tally_stride(scan->layout.shape), sizeof(u64));
	return replayer;
}

static void replayer_destroy(struct replayer *replayer)
{
	free(replayer->observation);
	filter_cache_deinit(&replayer->filter_cache);
	stack_reader_destroy(replayer->stack_reader);
	stack_table_deinit(&replayer->frames);
	jit_locator_destroy(replayer->jit);
	locator_destroy(replayer->locator);
	free(replayer);
}

/* Without its symbol. */
static struct place place_in(struct replayer *replayer, const struct sample *sample,
			     const struct task *task, const struct mapping *mapping, u64 address)
{
	if (mapping && mapping->dso->kind == DSO_JIT) {
		const struct jit_place generated =
			jit_locate(replayer->jit, task->user, mapping, address, sample->time);

		return (struct place){ generated.address, .dso = generated.dso->id,
				       .mode = sample->mode };
	}
	return (struct place){ mapping_address(mapping, address),
			       .dso = mapping ? mapping->dso->id : DSO_UNMAPPED_ID,
			       .mode = sample->mode };
}

/* The filters that need no place. */
static bool may_pass(const struct replay_options *options, const struct sample *sample,
		     const char *comm)
{
	return sample_filter_allows(options->sample_filter, sample) &&
	       row_filter_may_pass(options->row_filter, sample->pid, sample->tid, comm);
}

/* Symbols and their names miss the cache. In tight loops over a batch, the misses overlap. */
static void find_places(struct replayer *replayer)
{
	const struct replay *replay = replayer->replay;
	struct place *const places = replayer->places;
	const size_t count = replayer->end - replayer->first;

	for (size_t i = 0; i < count; i++) {
		const struct sample *sample = &replayer->first[i];
		const struct task *task = locator_task(replayer->locator, sample);
		const bool is_wanted = may_pass(replay->options, sample, task->name);
		const struct maps *maps = is_wanted ? task_maps(task, sample->mode) : NULL;

		places[i] =
			place_in(replayer, sample, task,
				 locator_mapping(replayer->locator, maps, sample->ip), sample->ip);
	}
	for (struct place *place = places; place < places + count; place++) {
		place->symbol = namer_symbol(replay->namer, place->dso, place->address);
		__builtin_prefetch(place->symbol);
	}
	for (const struct place *place = places; place < places + count; place++)
		__builtin_prefetch(place->symbol ? place->symbol->name : NULL);
	replayer->task = locator_task(replayer->locator, replayer->sample);
	replayer->has_places = true;
}

struct place replayer_place(struct replayer *replayer)
{
	if (!replayer->has_places)
		find_places(replayer);
	return replayer->places[replayer->sample - replayer->first];
}

struct place replayer_place_of(struct replayer *replayer, u64 address)
{
	const struct sample *sample = replayer->sample;
	const struct mapping *mapping =
		locator_any_range(replayer->locator, replayer->task, sample->mode, address)
			->mapping;
	struct place place = place_in(replayer, sample, replayer->task, mapping, address);

	place.symbol = namer_symbol(replayer->replay->namer, place.dso, place.address);
	return place;
}

const char *replayer_comm(const struct replayer *replayer)
{
	return replayer->task->name ?: ":-1";
}

struct sample_frames replayer_frames(struct replayer *replayer)
{
	return stack_reader_frames(replayer->stack_reader, replayer->sample, replayer->task);
}

struct point replayer_point(struct replayer *replayer)
{
	const struct namer *namer = replayer->replay->namer;
	const struct facet_layout *layout = &namer->scan->layout;
	const struct sample *sample = replayer->sample;
	u64 *observation = replayer->observation;
	const struct point point = { namer->scan->parts.items[0], observation,
				     replayer_place(replayer) };

	facet_set(layout, observation, FACET_KIND, kind_of(sample->event->index, sample->mode));
	facet_set(layout, observation, FACET_COMM, replayer->task->comm);
	facet_set(layout, observation, FACET_THREAD, replayer->task->thread);
	facet_set(layout, observation, FACET_PID, (u32)sample->pid);
	facet_set(layout, observation, FACET_CPU, (u32)sample->cpu);
	facet_set(layout, observation, FACET_PARALLELISM,
		  locator_parallelism(replayer->locator, sample));
	facet_set(layout, observation, FACET_IP, sample->ip);
	facet_set(layout, observation, FACET_DATA_SOURCE, sample->details->data_source);
	return point;
}

static bool row_filter_allows(struct replayer *replayer)
{
	const struct point point = replayer_point(replayer);
	const struct cell cell = { .namer = replayer->replay->namer, .point = &point };

	return !row_filter_rejects(replayer->replay->options->row_filter, &cell,
				   &replayer->filter_cache);
}

const struct sample *replayer_next(struct replayer *replayer)
{
	const struct replay_options *options = replayer->replay->options;

	while (replayer->next < replayer->end) {
		const struct sample *sample = replayer->sample = replayer->next++;

		replayer->task = locator_task(replayer->locator, sample);
		if (!may_pass(options, sample, replayer->task->name))
			continue;
		if (options->hide_unresolved && !symbol_is_named(replayer_place(replayer).symbol))
			continue;
		if (!row_filter_kinds(options->row_filter) || row_filter_allows(replayer))
			return sample;
	}
	return NULL;
}

static bool admits(void *context, const struct event *event)
{
	return gate_admits(&((struct replay *)context)->gate, event);
}

static bool wants_stack_copy(void *context, const struct sample *sample)
{
	const struct replay_options *options = ((const struct replay *)context)->options;

	return options->reads_stacks && may_pass(options, sample, NULL);
}

static void take_samples(void *context, unsigned worker, const struct sample_batch *batch)
{
	struct replay *replay = context;

	if (!replay->replayers[worker])
		replay->replayers[worker] = replayer_create(replay);

	struct replayer *replayer = replay->replayers[worker];
	replayer->has_places = false;
	replayer->first = replayer->next = batch->samples;
	replayer->end = batch->samples + batch->count;
	replay->task(replay->context, worker, batch->sequence, replayer);
}

struct unwind_counts replay_run(const struct namer *namer, struct input *input,
				const struct replay_options *options, replay_task *task,
				void *context)
{
	struct replay replay = {
		.namer = namer,
		.options = options,
		.task = task,
		.context = context,
		.gate = gate_for(&options->sample_filter->switches, &input->header.events),
	};
	const struct sink sink = {
		.context = &replay,
		.samples = take_samples,
		.admits = replay.gate.on || replay.gate.off ? admits : NULL,
		.wants_stack_copy = wants_stack_copy,
		.stop = options->stop,
		.ordered = true,
	};
	struct unwind_counts sum = { 0 };

	session_read(input, &sink, options->stacks.stitch_lbr ? 1 : options->workers);
	for (unsigned worker = 0; worker < options->workers; worker++) {
		if (!replay.replayers[worker])
			continue;

		unwind_counts_add(&sum,
				  stack_reader_counts(replay.replayers[worker]->stack_reader));
		replayer_destroy(replay.replayers[worker]);
	}
	return sum;
}
