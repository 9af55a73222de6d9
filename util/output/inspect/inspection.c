#include "output/inspect/inspection.h"

#include "output/inspect/dump.h"
#include "output/inspect/header_text.h"
#include "output/inspect/record_counts.h"
#include "output/inspect/task_tree.h"
#include "output/table/page.h"

#include <stdalign.h>

struct inspection {
	const struct inspection_options *options;
	struct recording *recording;
	struct writer *writer;
	struct dump *dump;
	struct {
		alignas(64) struct sample_counts samples; /* a cache line each */
	} workers[WORKER_LIMIT];
};

static void count_samples(void *context, unsigned worker, const struct sample_batch *batch)
{
	struct inspection *inspection = context;

	sample_counts_add_batch(&inspection->workers[worker].samples, batch);
}

static void write_counts(const struct inspection *inspection, struct sample_counts *samples)
{
	const struct recording *recording = inspection->recording;
	CLEANUP(text_deinit) struct text text = { 0 };

	text_add_record_counts(&text, &recording->input.header, &recording->counts, samples,
			       inspection->options->keep_empty);
	writer_flush(inspection->writer, &text);
	vector_deinit(&samples->by_event);
}

static void read_into(struct inspection *inspection, struct sink sink)
{
	sink.context = inspection;
	inspection->recording->counts =
		session_read(&inspection->recording->input, &sink, inspection->options->workers);
}

static void show_counts(struct inspection *inspection)
{
	struct sample_counts samples = { 0 };

	read_into(inspection, (struct sink){ .samples = count_samples });
	for (unsigned worker = 0; worker < inspection->options->workers; worker++)
		sample_counts_take(&samples, &inspection->workers[worker].samples);
	write_counts(inspection, &samples);
}

static void replay_tasks(void *context, const struct record *records, size_t count)
{
	const struct inspection *inspection = context;

	for (const struct record *record = records; record < records + count; record++)
		if (inspection->options->request->maps || record->header.type == RECORD_COMM ||
		    record->header.type == RECORD_FORK)
			machine_apply(&inspection->recording->machine, record, 1);
}

static void show_tasks(struct inspection *inspection)
{
	struct machine *machine = &inspection->recording->machine;

	read_into(inspection, (struct sink){ .records = replay_tasks });
	machine_finish(machine);
	write_task_tree(inspection->writer, machine, inspection->options->request->maps,
			inspection->options->workers);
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
	const struct inspection_options *options = inspection->options;
	struct recording *recording = inspection->recording;
	struct sample_counts samples = { 0 };

	inspection->dump = dump_create(inspection->writer, &recording->input, &recording->machine,
				       options->workers);
	read_into(inspection, (struct sink){ .records = replay_all,
					     .round = dump_round,
					     .stop = &inspection->writer->failure,
					     .ignores_times = options->request->input_order });
	dump_destroy(inspection->dump, &samples);
	write_counts(inspection, &samples);
}

void write_inspection(struct writer *writer, struct recording *recording,
		      const struct inspection_options *options)
{
	const struct inspection_request *request = options->request;
	struct inspection inspection = { options, recording, .writer = writer };
	CLEANUP(text_deinit) struct text header = { 0 };

	if (inspection_shows_header(request))
		text_add_header(&header, &recording->input, request->full_header);
	else if (request->dump && !options->quiet)
		text_add(&header, HEADER_HINT);
	writer_flush(writer, &header);
	if (request->header_only)
		return;
	if (request->stats)
		show_counts(&inspection);
	else if (request->dump)
		show_records(&inspection);
	else
		show_tasks(&inspection);
}
