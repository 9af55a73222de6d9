#include "output/export/row_values.h"

#include "output/writer.h"

#define LINES_PER_PIECE 2048

static void add_sum(row_numbers *numbers, const char *name, const char *suffix, u32 sum)
{
	vector_push(numbers, (struct row_number){ xasprintf("%s%s", name, suffix), NULL, sum });
}

static void add_classes(row_numbers *numbers, const struct column *column)
{
	const struct field *field = column->field;

	for (u32 class = 0; class < field->class_count; class ++)
		vector_push(numbers, (struct row_number){
					     xasprintf("%s.%s", field->name, field->classes[class]),
					     field, column->sum + class });
}

row_numbers row_numbers_for(const struct columns *columns)
{
	row_numbers numbers = { 0 };

	add_sum(&numbers, "samples", "", SUM_SAMPLES);
	add_sum(&numbers, "period", "", SUM_PERIOD);
	if (columns->children)
		add_sum(&numbers, "children", "_period", SUM_CHILDREN);
	vector_for_each(column, &columns->shown) {
		const struct field *field = column->field;

		if (!field || field == &field_samples || field == &field_period)
			continue;
		if (field->style == FIELD_BREAKDOWN) {
			add_classes(&numbers, column);
			continue;
		}
		vector_push(&numbers,
			    (struct row_number){ xstrdup(field->name), field, column->sum });
		if (field->style == FIELD_SHARE && field->amount && !field->of_latency)
			add_sum(&numbers, field->name, "_period", column->sum);
	}
	return numbers;
}

void row_numbers_deinit(row_numbers *numbers)
{
	vector_for_each(number, numbers)
		free(number->name);
	vector_deinit(numbers);
}

bool text_add_row_number(struct text *out, const struct row_number *number, const struct row *row,
			 const struct profile *profile, u32 event)
{
	if (number->sum == NO_ID)
		return false;

	const enum field_style style = number->field ? number->field->style : FIELD_COUNT;
	if (style == FIELD_MEAN)
		text_add_hundredths(out, row_mean(row, number->sum));
	else if (style == FIELD_FIGURE)
		text_add_hundredths(out, row_figure(row, number->field, number->sum));
	else if (style != FIELD_COUNT)
		text_add_hundredths(out, percent_of(row->sums[number->sum],
						    profile_whole(profile, event, number->field)));
	else
		text_add_decimal(out, row->sums[number->sum], 1);
	return true;
}

struct row_job {
	const struct event_rows *rows;
	size_t first_line;
	char separator;
	row_formatter *format;
	const void *context;
};

static const struct row *shown_row(const struct event_rows *rows, size_t line)
{
	const struct row *const *side = table_line(rows->table, line) + rows->member;

	/* Each event is a table of its own here, so its own shares decide. */
	return *side && row_reaches_limit(rows->profile, *side, event_rows_event(rows),
					  rows->percent_limit)
		       ? *side
		       : NULL;
}

static void make_piece(void *context, size_t piece, unsigned worker UNUSED, struct text *out)
{
	const struct row_job *job = context;
	const size_t start = job->first_line + piece * LINES_PER_PIECE;
	const size_t end = MIN(start + LINES_PER_PIECE, table_lines(job->rows->table));

	for (size_t line = start; line < end; line++) {
		const struct row *row = shown_row(job->rows, line);

		table_prefetch(job->rows->table, line, end);
		if (row)
			job->format(job->context, row, out);
	}
	if (!piece && out->items[0] == job->separator)
		memmove(out->items, out->items + 1, --out->count);
}

void write_event_rows(struct writer *writer, const struct event_rows *rows, char separator,
		      row_formatter *format, const void *context)
{
	const size_t lines = table_lines(rows->table);
	struct row_job job = { rows, 0, separator, format, context };

	while (job.first_line < lines && !shown_row(rows, job.first_line))
		job.first_line++;
	writer_add_pieces(writer, rows->profile->options.workers,
			  howmany(lines - job.first_line, LINES_PER_PIECE), make_piece, &job);
}
