#include "output/inspect/thread_counts.h"

#include "base/escape.h"

/* Threads and events are in the order in which they first occur. */
struct sums {
	const struct event_list *events;
	struct int_map threads; /* from pid and tid to the row */
	struct int_map columns; /* from the event's index */
	struct int_map values;	/* from row and column */
};

/* Cells that are aligned on the right, to the widest of their column. */
struct sheet {
	size_t columns;
	struct text cells; /* each ends in NUL */
	size_t count;
};

static u64 pair(u32 high, u32 low)
{
	return (u64)high << 32 | low;
}

static PRINTF_LIKE(2, 3) void add_cell(struct sheet *sheet, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(&sheet->cells, format, arguments);
	va_end(arguments);
	text_add_char(&sheet->cells, '\0');
	sheet->count++;
}

static void add_sheet(struct text *out, const struct sheet *sheet)
{
	AUTO_FREE size_t *widths = xcalloc(sheet->columns, sizeof(size_t));
	const char *cell = sheet->cells.items;

	for (size_t i = 0; i < sheet->count; i++, cell += strlen(cell) + 1)
		widths[i % sheet->columns] = MAX(widths[i % sheet->columns], escaped_length(cell));
	cell = sheet->cells.items;
	for (size_t i = 0; i < sheet->count; i++, cell += strlen(cell) + 1) {
		text_add(out, i ? "  " : "# ");

		const size_t start = out->count;
		text_add_escaped(out, cell);
		text_align_right(out, start, widths[i % sheet->columns]);
		if ((i + 1) % sheet->columns == 0)
			text_end_line(out);
	}
}

static void add_thread(struct sheet *sheet, const struct int_pair *thread)
{
	add_cell(sheet, "%" PRId32, (s32)(thread->key >> 32));
	add_cell(sheet, "%" PRId32, (s32)thread->key);
}

static void add_value(struct sheet *sheet, const struct sums *sums, const struct int_pair *thread,
		      const struct int_pair *column)
{
	const u64 *value = int_map_find(&sums->values, pair(thread->value, column->value));

	add_cell(sheet, "%" PRIu64, value ? *value : 0);
}

static void fill_by_thread(struct sheet *sheet, const struct sums *sums)
{
	vector_for_each(column, &sums->columns.pairs)
		add_cell(sheet, "%s", sums->events->all.items[column->key]->name);
	sheet->columns = sheet->count;
	vector_for_each(thread, &sums->threads.pairs) {
		add_thread(sheet, thread);
		vector_for_each(column, &sums->columns.pairs)
			add_value(sheet, sums, thread, column);
	}
}

static void fill_by_counter(struct sheet *sheet, const struct sums *sums)
{
	add_cell(sheet, "Name");
	add_cell(sheet, "Raw");
	add_cell(sheet, "Count");
	sheet->columns = sheet->count;
	vector_for_each(thread, &sums->threads.pairs) {
		vector_for_each(column, &sums->columns.pairs) {
			add_thread(sheet, thread);
			add_cell(sheet, "%s", sums->events->all.items[column->key]->name);
			add_cell(sheet, "%" PRIx64, column->key);
			add_value(sheet, sums, thread, column);
		}
	}
}

static u32 number_of(struct int_map *map, u64 key)
{
	return *int_map_at(map, key, map->pairs.count);
}

void text_add_thread_counts(struct text *out, const struct machine *machine, bool one_per_line)
{
	struct sums sums = { .events = &machine->header->events };
	struct sheet sheet = { 0 };

	vector_for_each(count, &machine->thread_counts) {
		const u32 row = number_of(&sums.threads, pair(count->pid, count->tid));
		const u32 column = number_of(&sums.columns, count->event);

		*int_map_at(&sums.values, pair(row, column), 0) += count->value;
	}
	add_cell(&sheet, "PID");
	add_cell(&sheet, "TID");
	(one_per_line ? fill_by_counter : fill_by_thread)(&sheet, &sums);
	add_sheet(out, &sheet);

	text_deinit(&sheet.cells);
	int_map_deinit(&sums.threads);
	int_map_deinit(&sums.columns);
	int_map_deinit(&sums.values);
}
