/* The rows of a report as CSV, by RFC 4180. */
#include "output/csv_text.h"
#include "output/export/formats.h"
#include "output/export/row_values.h"

struct csv_job {
	const struct profile *profile;
	row_numbers numbers;
	struct text event; /* the first field */
	u32 event_index;
};

static void add_header(struct text *out, const struct csv_job *job)
{
	text_add(out, "event");
	vector_for_each(column, &job->profile->options.columns->shown) {
		if (!column->key)
			continue;
		text_add_char(out, ',');
		csv_add_text(out, column->key->name);
	}
	vector_for_each(number, &job->numbers)
		text_printf(out, ",%s", number->name);
	text_add(out, "\r\n");
}

static void add_row(const void *context, const struct row *row, struct text *out)
{
	const struct csv_job *job = context;

	text_append(out, job->event.items, job->event.count);
	vector_for_each(column, &job->profile->options.columns->shown) {
		if (!column->key)
			continue;
		text_add_char(out, ',');

		const size_t start = out->count;
		text_add_row_value(out, &job->profile->maker, column->key, row);
		csv_finish_text(out, start);
	}
	vector_for_each(number, &job->numbers) {
		text_add_char(out, ',');
		text_add_row_number(out, number, row, job->profile, job->event_index);
	}
	text_add(out, "\r\n");
}

void write_csv(struct writer *writer, const struct profile *profile,
	       const struct format_style *style)
{
	struct csv_job job = { profile, .numbers = row_numbers_for(profile->options.columns) };
	CLEANUP(text_deinit) struct text header = { 0 };

	add_header(&header, &job);
	writer_flush(writer, &header);
	vector_for_each(table, &profile->tables) {
		for (u32 member = 0; member < table->events.count; member++) {
			const struct event_rows rows = { profile, table, member,
							 style->percent_limit };
			const u32 event = event_rows_event(&rows);

			job.event_index = event;
			job.event.count = 0;
			csv_add_text(&job.event, profile->namer->scan->events.items[event]->name);
			write_event_rows(writer, &rows, '\0', add_row, &job);
		}
	}
	row_numbers_deinit(&job.numbers);
	text_deinit(&job.event);
}
