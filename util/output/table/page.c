#include "output/table/page.h"

#include "base/escape.h"
#include "output/percent.h"
#include "output/table/block_table.h"
#include "output/table/branch_statistics.h"
#include "output/table/outline.h"

#define LINES_PER_PIECE 2048
#define SAMPLES_PER_PIECE 16384

/* What the tables of a page share. */
struct page_job {
	struct writer *writer;
	const struct profile *profile;
	const struct page_style *style;
	struct text pending;
	struct hierarchy hierarchy;
	struct graph_builder *graph_builders[WORKER_LIMIT]; /* each is as large as all the stacks */
};

struct table_job {
	struct page_job *page;
	const struct page_style *style;
	struct grid grid;
	struct outline outline;	     /* only for a hierarchy */
	VECTOR(size_t) piece_starts; /* and the end of the last */
};

static u64 lost_samples(const struct scan *scan)
{
	u64 lost = 0;

	vector_for_each(recording, &scan->recordings)
		vector_for_each(event, &(*recording)->input.header.events.all)
			lost += (*event)->lost_samples;
	return lost;
}

static void add_preamble(struct text *out, const struct profile *profile,
			 const struct page_style *style)
{
	if (!style->quiet && !style->follows_header)
		text_add(out, HEADER_HINT);
	vector_for_each(column, &profile->options.columns->shown) {
		const char *value =
			column->key ? sole_value(profile->options.filter, column->key) : NULL;

		if (!value)
			continue;
		text_printf(out, "# %s: ",
			    column->key == &key_comm_nodigit ? "comm" : column->key->name);
		text_add_escaped(out, value);
		text_end_line(out);
	}
	if (!style->quiet)
		text_printf(out, "#\n# Total Lost Samples: %" PRIu64 "\n#\n",
			    lost_samples(profile->namer->scan));
}

void text_add_table_name(struct text *out, const struct profile *profile, const struct table *table)
{
	if (table->group_name) {
		text_add_escaped(out, table->group_name);
		text_add(out, " { ");
	}
	vector_for_each(event, &table->events) {
		if (event != table->events.items)
			text_add(out, ", ");
		text_add_escaped(out, profile->namer->scan->events.items[*event]->name);
	}
	if (table->group_name)
		text_add(out, " }");
}

static void add_rounded_count(struct text *out, u64 count)
{
	const char *unit = " KMG";
	double value = (double)count;

	for (; value > 1000 && unit[1]; unit++)
		value /= 1000;
	text_printf(out, "%" PRIu64 "%c", (u64)value, *unit);
}

static void add_total(struct text *out, const struct columns *columns, u64 period)
{
	if (columns->unit != UNIT_ACCESS) {
		text_printf(out, "\n# Event count (approx.): %" PRIu64 "\n", period);
		return;
	}
	text_printf(out, "\n# Total weight : %" PRIu64 "\n", period);
	if (columns->sort_text)
		text_printf(out, "# Sort order   : %s\n", columns->sort_text);
}

static void add_heading(struct text *out, const struct grid *grid, const struct page_style *style)
{
	struct cost total = { 0 };

	vector_for_each(event, &grid->table->events)
		cost_add(&total, profile_total(grid->profile, *event));
	text_add(out, "# Samples: ");
	add_rounded_count(out, total.samples);
	text_add(out, grid->table->leads ? " of events '" : " of event '");

	const size_t name_start = out->count;
	text_add_table_name(out, grid->profile, grid->table);

	const bool lacks_stacks = strstr(text_string(out) + name_start, "call-graph=no");
	text_add_char(out, '\'');
	if (style->time_slices)
		text_printf(out, " (time slices: %s)", style->time_slices);
	if (style->marks_reference_graphs && lacks_stacks)
		text_add(out, ", show reference callgraph");
	add_total(out, grid->profile->options.columns, total.period);
	if (grid->profile->options.filter->has_socket)
		text_printf(out, "# Processor Socket: %" PRIu32 "\n",
			    grid->profile->options.filter->socket);
	text_add(out, "#\n");
}

static void add_titles(struct text *out, const struct table_job *job)
{
	text_add(out, "# ");
	if (job->style->hierarchy) {
		text_add_outline_titles(out, &job->outline);
		text_add(out, "#\n");
		return;
	}
	text_add_titles(out, &job->grid);
	text_end_line(out);
	if (job->style->grid.separator)
		return;
	text_add(out, "# ");
	text_add_rule(out, &job->grid);
	text_add(out, "\n#\n");
}

static void add_graph(struct text *out, struct table_job *job, const struct row *row,
		      unsigned worker)
{
	const struct profile *profile = job->grid.profile;
	const u64 total = profile_total(profile, job->grid.table->events.items[0]).period;
	const struct graph_request request = graph_request_for(profile, &job->style->graph, total);
	struct graph_builder **builder = &job->page->graph_builders[worker];

	*builder = *builder ?: graph_builder_create(profile);
	text_add_graph(out, profile, graph_build(*builder, row, &request), &job->style->graph,
		       total);
}

/* Returns the line's rows, or NULL if it is not shown. */
static const struct row *const *add_flat_line(struct text *out, const struct table_job *job,
					      size_t line, size_t end)
{
	const struct grid *grid = &job->grid;
	const struct row *const *rows = table_line(grid->table, line);

	table_prefetch(grid->table, line, end);
	if (!line_is_shown(grid->profile, grid->table, line, job->style->percent_limit))
		return NULL;
	text_add_line(out, grid, rows);
	text_end_line(out);
	return rows;
}

static void make_piece(void *context, size_t piece, unsigned worker, struct text *out)
{
	struct table_job *job = context;
	const size_t end = job->piece_starts.items[piece + 1];

	for (size_t line = job->piece_starts.items[piece]; line < end; line++) {
		const struct row *const *rows =
			job->style->hierarchy ? text_add_outline_line(out, &job->outline, line)
					      : add_flat_line(out, job, line, end);

		if (job->grid.profile->options.graphs && rows && *rows)
			add_graph(out, job, *rows, worker);
	}
}

/* The large graphs are at the top, so pieces start small there, unless there are few samples. */
static size_t piece_length(const struct table_job *job, size_t first_line)
{
	const struct profile *profile = job->grid.profile;
	const u64 samples = profile_total(profile, job->grid.table->events.items[0]).samples;

	if (!profile->options.graphs)
		return LINES_PER_PIECE;
	return MIN(1 + first_line / 32 + SAMPLES_PER_PIECE / (samples + 1), LINES_PER_PIECE);
}

static void cut_into_pieces(struct table_job *job, size_t lines)
{
	for (size_t line = 0; line < lines; line += piece_length(job, line))
		vector_push(&job->piece_starts, line);
	vector_push(&job->piece_starts, lines);
}

static void write_table(struct page_job *page, const struct table *table)
{
	const struct page_style *style = page->style;
	struct table_job job = { page, style };

	grid_init(&job.grid, page->profile, table, &style->grid);
	if (style->hierarchy)
		outline_init(&job.outline, &page->hierarchy, &job.grid, style->percent_limit);
	if (!style->quiet) {
		add_heading(&page->pending, &job.grid, style);
		add_titles(&page->pending, &job);
	}
	writer_flush(page->writer, &page->pending);

	cut_into_pieces(&job, style->hierarchy ? job.outline.lines.count : table_lines(table));
	writer_add_pieces(page->writer, page->profile->options.workers, job.piece_starts.count - 1,
			  make_piece, &job);
	text_add(&page->pending, "\n\n");

	vector_deinit(&job.piece_starts);
	outline_deinit(&job.outline);
	grid_deinit(&job.grid);
}

static void add_blocks(struct text *out, const struct profile *profile, const struct table *table,
		       const struct page_style *style)
{
	if (!style->quiet)
		add_heading(out, &(struct grid){ .profile = profile, .table = table }, style);
	text_add_block_table(out, profile, table->events.items[0], style);
}

void write_page(struct writer *writer, const struct profile *profile,
		const struct page_style *style)
{
	struct page_job page = { writer, profile, style };

	if (style->hierarchy)
		hierarchy_init(&page.hierarchy, profile);
	add_preamble(&page.pending, profile, style);
	vector_for_each(table, &profile->tables) {
		if (profile->options.blocks)
			add_blocks(&page.pending, profile, table, style);
		else
			write_table(&page, table);
	}
	text_add_branch_statistics(&page.pending, profile->namer->scan);
	writer_flush(writer, &page.pending);

	for (unsigned worker = 0; worker < profile->options.workers; worker++)
		graph_builder_destroy(page.graph_builders[worker]);
	hierarchy_deinit(&page.hierarchy);
	text_deinit(&page.pending);
}
