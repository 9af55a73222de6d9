#include "profile/scan/scan.h"

#define SERIAL_PERCENT 99

struct reading {
	struct recording *recording;
	struct observer_setup setup;
	struct gate gate;
	/* By worker; NULL until it gets samples. */
	struct observer *observers[WORKER_LIMIT];
	struct observations *parts[WORKER_LIMIT];
	struct sample_counts samples[WORKER_LIMIT];
};

struct error *scan_init(struct scan *scan, const struct symbol_options *symbols)
{
	*scan = (struct scan){ 0 };
	dso_table_init(&scan->dsos);
	TRY(binaries_create(symbols, &scan->binaries));
	scan->unwind_tables = unwind_tables_create(scan->binaries);
	return NULL;
}

struct error *scan_open(struct scan *scan, const char *path, bool force)
{
	struct recording *recording = xcalloc(1, sizeof(*recording));
	struct error *error = input_open(&recording->input, path, force);

	machine_init(&recording->machine, &recording->input, &scan->dsos);
	vector_push(&scan->recordings, recording);
	return error;
}

bool scan_is_damaged(const struct scan *scan)
{
	vector_for_each(recording, &scan->recordings)
		if ((*recording)->input.damage.count)
			return true;
	return false;
}

bool scan_has_fields(const struct scan *scan, u64 fields)
{
	vector_for_each(recording, &scan->recordings)
		if (header_has_fields(&(*recording)->input.header, fields))
			return true;
	return false;
}

bool scan_has_groups(const struct scan *scan)
{
	vector_for_each(recording, &scan->recordings)
		vector_for_each(event, &(*recording)->input.header.events.all)
			if ((*event)->group_size > 1)
				return true;
	return false;
}

bool scan_has_switches(const struct scan *scan)
{
	vector_for_each(recording, &scan->recordings)
		if (!header_has_flags(&(*recording)->input.header, ATTR_CONTEXT_SWITCH))
			return false;
	return true;
}

bool scan_is_serial(const struct scan *scan)
{
	u64 samples = 0, alone = 0;

	vector_for_each(part, &scan->parts) {
		for (u32 id = 0; id < (*part)->tally.count; id++) {
			const u64 *observation = tally_entry(&(*part)->tally, id);
			const u64 count = observation_cost(&scan->layout, observation).samples;

			samples += count;
			if (facet_get(&scan->layout, observation, FACET_PARALLELISM) == 1)
				alone += count;
		}
	}
	return alone * 100 >= samples * SERIAL_PERCENT;
}

static void take_records(void *context, const struct record *records, size_t count)
{
	const struct reading *reading = context;

	machine_apply(&reading->recording->machine, records, count);
}

static void take_samples(void *context, unsigned worker, const struct sample_batch *batch)
{
	struct reading *reading = context;

	if (!reading->observers[worker]) {
		reading->parts[worker] = xcalloc(1, sizeof(struct observations));
		reading->parts[worker]->recording = reading->recording;
		reading->observers[worker] =
			observer_create(&reading->setup, reading->parts[worker]);
	}
	sample_counts_add_batch(&reading->samples[worker], batch);
	observer_add(reading->observers[worker], batch);
}

static bool admits(void *context, const struct event *event)
{
	struct reading *reading = context;
	const bool is_admitted = gate_admits(&reading->gate, event);

	sample_counts_add(&reading->recording->samples, event->index, !is_admitted);
	return is_admitted;
}

static void pass_on_progress(void *context, u64 bytes_read, u64 total)
{
	const struct scan_options *options = ((const struct reading *)context)->setup.options;

	options->progress(options->progress_context, bytes_read, total);
}

static void read_recording(struct scan *scan, struct recording *recording,
			   const struct scan_options *options)
{
	struct reading reading = {
		.recording = recording,
		.setup = { options, &scan->layout, &recording->machine, scan->binaries,
			   scan->unwind_tables, traces_of_recording(&scan->traces, recording) },
		.gate = gate_for(&options->filter->switches, &recording->input.header.events),
	};
	const struct sink sink = {
		.context = &reading,
		.records = take_records,
		.samples = take_samples,
		.admits = reading.gate.on || reading.gate.off ? admits : NULL,
		.progress = options->progress ? pass_on_progress : NULL,
		.ordered = stacks_need_order(&options->stacks),
	};
	const unsigned workers = stacks_need_order(&options->stacks) ? 1 : options->workers;

	if (scan->layout.present & BIT(FACET_PARALLELISM))
		parallelism_start(&recording->machine.parallelism,
				  recording->input.header.cpus_available);
	recording->counts = session_read(&recording->input, &sink, workers);
	machine_finish(&recording->machine);
	for (unsigned worker = 0; worker < workers; worker++) {
		if (!reading.observers[worker])
			continue;
		sample_counts_take(&recording->samples, &reading.samples[worker]);
		observer_destroy(reading.observers[worker]);
		reading.parts[worker]->index = scan->parts.count;
		vector_push(&scan->parts, reading.parts[worker]);
	}
}

/* An event joins the first one of its name, from an earlier recording, that is still free. */
static void merge_events(struct scan *scan, struct recording *recording)
{
	const size_t earlier = scan->events.count;
	AUTO_FREE bool *taken = xcalloc(earlier, sizeof(bool));

	vector_for_each(event, &recording->input.header.events.all) {
		size_t index = 0;

		while (index < earlier &&
		       (taken[index] ||
			!string_equal(scan->events.items[index]->name, (*event)->name)))
			index++;
		if (index < earlier) {
			taken[index] = true;
		} else {
			index = scan->events.count;
			vector_push(&scan->events, *event);
			vector_push(&scan->recorded_samples, 0);
			vector_push(&scan->lost_samples, 0);
			vector_push(&scan->stack_methods, NULL);
		}
		if (!scan->recorded_samples.items[index])
			scan->stack_methods.items[index] = event_stack_method(*event);
		scan->recorded_samples.items[index] +=
			sample_counts_of(&recording->samples, (*event)->index);
		scan->lost_samples.items[index] +=
			event_losses(&recording->input.header.events, *event);
		vector_push(&recording->merged_events, index);
	}
}

void scan_run(struct scan *scan, const struct scan_options *options)
{
	scan->layout = facet_layout_for(options->unit, options->needs);
	vector_for_each(recording, &scan->recordings) {
		read_recording(scan, *recording, options);
		merge_events(scan, *recording);
	}
}

void scan_deinit(struct scan *scan)
{
	vector_for_each(part, &scan->parts) {
		observations_deinit(*part);
		free(*part);
	}
	if (scan->binaries) {
		unwind_tables_destroy(scan->unwind_tables);
		binaries_destroy(scan->binaries);
	}
	vector_for_each(recording, &scan->recordings) {
		machine_deinit(&(*recording)->machine);
		input_deinit(&(*recording)->input);
		vector_deinit(&(*recording)->samples.by_event);
		vector_deinit(&(*recording)->merged_events);
		free(*recording);
	}
	traces_deinit(&scan->traces);
	vector_deinit(&scan->parts);
	vector_deinit(&scan->recordings);
	vector_deinit(&scan->events);
	vector_deinit(&scan->recorded_samples);
	vector_deinit(&scan->lost_samples);
	vector_deinit(&scan->stack_methods);
	dso_table_deinit(&scan->dsos);
}
