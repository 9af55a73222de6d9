#include "inspect.h"

#include "analysis/notes.h"
#include "console/destination.h"
#include "output/inspect/dump.h"
#include "output/inspect/header_text.h"
#include "output/inspect/record_counts.h"
#include "output/inspect/task_tree.h"
#include "output/inspect/thread_counts.h"

#include <stdalign.h>

struct inspection {
	const struct settings *settings;
	struct recording *recording;
	struct writer *writer;
	struct dump *dump;
	struct {
		alignas(64) struct sample_counts samples; /* a cache line each */
	} workers[WORKER_LIMIT];
};

static bool lists_tasks(const struct inspect_settings *inspect)
{
	return inspect->tasks || inspect->maps;
}

static bool shows_header(const struct inspect_settings *inspect)
{
	return inspect->header || inspect->header_only || inspect->full_header;
}

bool inspection_replaces_report(const struct inspect_settings *inspect)
{
	return inspect->header_only || inspect->stats || inspect->dump || lists_tasks(inspect);
}

static void count_samples(void *context, unsigned worker, const struct sample_batch *batch)
{
	struct inspection *inspection = context;

	for (size_t i = 0; i < batch->count; i++)
		sample_counts_add(&inspection->workers[worker].samples,
				  batch->samples[i].event->index, 1);
}

static void write_counts(const struct inspection *inspection, struct sample_counts *samples)
{
	const struct recording *recording = inspection->recording;
	CLEANUP(text_deinit) struct text text = { 0 };

	text_add_record_counts(&text, &recording->input.header, &recording->counts, samples,
			       inspection->settings->keep_empty);
	writer_flush(inspection->writer, &text);
	vector_deinit(&samples->by_event);
}

static void read_into(struct inspection *inspection, struct sink sink)
{
	sink.context = inspection;
	inspection->recording->counts =
		session_read(&inspection->recording->input, &sink, inspection->settings->workers);
}

static void show_counts(struct inspection *inspection)
{
	struct sample_counts samples = { 0 };

	read_into(inspection, (struct sink){ .records = ignore_records, .samples = count_samples });
	for (unsigned worker = 0; worker < inspection->settings->workers; worker++)
		sample_counts_take(&samples, &inspection->workers[worker].samples);
	write_counts(inspection, &samples);
}

static void replay_tasks(void *context, const struct record *records, size_t count)
{
	const struct inspection *inspection = context;

	for (const struct record *record = records; record < records + count; record++)
		if (inspection->settings->inspect.maps || record->header.type == RECORD_COMM ||
		    record->header.type == RECORD_FORK)
			machine_apply(&inspection->recording->machine, record, 1);
}

static void show_tasks(struct inspection *inspection)
{
	struct machine *machine = &inspection->recording->machine;

	read_into(inspection, (struct sink){ .records = replay_tasks });
	machine_finish(machine);
	write_task_tree(inspection->writer, machine, inspection->settings->inspect.maps,
			inspection->settings->workers);
}

static void replay_all(void *context, const struct record *records, size_t count)
{
	machine_apply(&((struct inspection *)context)->recording->machine, records, count);
}

static void dump_round(void *context, struct ordered_record *const *records, size_t count)
{
	dump_add(((struct inspection *)context)->dump, records, count);
}

static void show_records(struct inspection *inspection)
{
	const struct settings *settings = inspection->settings;
	struct recording *recording = inspection->recording;
	struct sample_counts samples = { 0 };

	inspection->dump = dump_create(inspection->writer, &recording->input, &recording->machine,
				       settings->workers);
	read_into(inspection, (struct sink){ .records = replay_all,
					     .round = dump_round,
					     .ignores_times = settings->inspect.input_order });
	dump_destroy(inspection->dump, &samples);
	write_counts(inspection, &samples);
}

static void inspect_recording(const struct settings *settings, struct recording *recording,
			      struct writer *writer)
{
	const struct inspect_settings *inspect = &settings->inspect;
	struct inspection inspection = { settings, recording, .writer = writer };
	CLEANUP(text_deinit) struct text header = { 0 };

	if (shows_header(inspect))
		text_add_header(&header, &recording->input, inspect->full_header);
	else if (inspect->dump && !settings->quiet)
		text_add(&header, HEADER_HINT);
	writer_flush(writer, &header);
	if (inspect->header_only)
		return;
	if (inspect->stats)
		show_counts(&inspection);
	else if (inspect->dump)
		show_records(&inspection);
	else
		show_tasks(&inspection);
}

static struct error *check_choice(const struct inspect_settings *inspect)
{
	if (inspect->stats + lists_tasks(inspect) + inspect->dump + inspect->thread_counts > 1)
		return error_new(
			"choose one of --stats, --tasks or --mmaps, --dump-raw-trace, and --threads");
	return NULL;
}

static struct error *inspect_all(const struct analysis *analysis)
{
	struct destination destination;

	TRY(check_choice(&analysis->settings->inspect));
	TRY(destination_open(&destination, analysis->settings));
	vector_for_each(recording, &analysis->scan.recordings)
		inspect_recording(analysis->settings, *recording, &destination.writer);
	stopwatch_lap(analysis->watch, "inspect");
	return destination_close(&destination);
}

enum status run_inspection(struct settings *settings, struct stopwatch *watch)
{
	CLEANUP(analysis_deinit) struct analysis analysis;
	struct error *error = analysis_open(&analysis, settings, &settings->inputs, watch)
				      ?: inspect_all(&analysis);

	return error ? fail(error) : report_damage(&analysis.scan);
}

void add_requested_headers(struct text *out, const struct analysis *analysis)
{
	const struct inspect_settings *inspect = &analysis->settings->inspect;

	vector_for_each(recording, &analysis->scan.recordings)
		if (shows_header(inspect))
			text_add_header(out, &(*recording)->input, inspect->full_header);
}

struct error *add_requested_counts(struct text *out, const struct analysis *analysis)
{
	const struct inspect_settings *inspect = &analysis->settings->inspect;

	if (!inspect->thread_counts)
		return NULL;
	vector_for_each(recording, &analysis->scan.recordings) {
		const struct machine *machine = &(*recording)->machine;

		if (!machine->thread_counts.count)
			return error_new(
				"--threads: the recording has no counts of threads; record with -s, which reads them as child threads end");
		text_add_thread_counts(out, machine, inspect->raw_counts);
	}
	return NULL;
}
