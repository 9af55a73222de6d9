#include "profile/replay.h"

#include "symbols/jit/jit_locator.h"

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

	const struct sample *next, *end;
	const struct sample *sample;
	const struct task *task;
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

static struct place place_in(struct replayer *replayer, const struct mapping *mapping, u64 address)
{
	struct place place = {
		.address = mapping_address(mapping, address),
		.dso = mapping ? mapping->dso->id : DSO_UNMAPPED_ID,
		.mode = replayer->sample->mode,
	};

	if (mapping && mapping->dso->kind == DSO_JIT) {
		const struct jit_place generated =
			jit_locate(replayer->jit, replayer->task->user, mapping, address,
				   replayer->sample->time);

		place.address = generated.address;
		place.dso = generated.dso->id;
	}
	place.symbol = namer_symbol(replayer->replay->namer, place.dso, place.address);
	return place;
}

struct place replayer_place(struct replayer *replayer)
{
	const struct sample *sample = replayer->sample;
	const struct maps *maps = task_maps(replayer->task, sample->mode);

	return place_in(replayer, locator_mapping(replayer->locator, maps, sample->ip), sample->ip);
}

struct place replayer_place_of(struct replayer *replayer, u64 address)
{
	return place_in(replayer,
			locator_any_range(replayer->locator, replayer->task, replayer->sample->mode,
					  address)
				->mapping,
			address);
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

		if (!sample_filter_allows(options->sample_filter, sample))
			continue;
		replayer->task = locator_task(replayer->locator, sample);
		if (options->hide_unresolved && !replayer_place(replayer).symbol)
			continue;
		if (!row_filter_kinds(options->row_filter) || row_filter_allows(replayer))
			return sample;
	}
	return NULL;
}

static bool admits(void *context, const struct sample *sample)
{
	return gate_admits(&((struct replay *)context)->gate, sample->event);
}

static void take_samples(void *context, unsigned worker, const struct sample_batch *batch)
{
	struct replay *replay = context;

	if (!replay->replayers[worker])
		replay->replayers[worker] = replayer_create(replay);

	struct replayer *replayer = replay->replayers[worker];
	replayer->next = batch->samples;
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
		.ordered = true,
	};
	struct unwind_counts sum = { 0 };

	session_read(input, &sink, options->stacks.stitch_lbr ? 1 : options->workers);
	for (unsigned worker = 0; worker < options->workers; worker++) {
		if (!replay.replayers[worker])
			continue;

		const struct unwind_counts counts =
			stack_reader_counts(replay.replayers[worker]->stack_reader);
		unwind_counts_add(&sum, &counts);
		replayer_destroy(replay.replayers[worker]);
	}
	return sum;
}
