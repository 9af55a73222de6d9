#include "output/table/block_table.h"

#include "base/escape.h"
#include "output/percent.h"

enum block_column {
	COLUMN_SHARE,
	COLUMN_CYCLES,
	COLUMN_MEAN_SHARE,
	COLUMN_MEAN,
	COLUMN_RANGE,
	COLUMN_DSO,
	BLOCK_COLUMNS,
};

static const struct {
	const char *title;
	u8 width;
} layout[BLOCK_COLUMNS] = {
	[COLUMN_SHARE] = { "Sampled Cycles%", 15 },
	[COLUMN_CYCLES] = { "Sampled Cycles", 14 },
	[COLUMN_MEAN_SHARE] = { "Avg Cycles%", 11 },
	[COLUMN_MEAN] = { "Avg Cycles", 10 },
	[COLUMN_RANGE] = { "[Program Block Range]", 70 },
	[COLUMN_DSO] = { "Shared Object", 20 },
};

struct block_line {
	const struct block_of_code *block;
	const char *function, *dso;
};

struct block_table {
	const struct namer *namer;
	const struct page_style *style;
	VECTOR(struct block_line) lines;
	u64 cycles;
	u64 means; /* summed over all blocks, as if each had run once */
};

static u64 mean_of(const struct block_of_code *block)
{
	return block->all.cycles / block->all.runs;
}

static int compare_lines(const void *left, const void *right)
{
	const struct block_line *a = left, *b = right;

	return COMPARE(b->block->all.cycles, a->block->all.cycles) ?: strcmp(b->function, a->function)
		       ?: COMPARE(a->block->start, b->block->start)
		       ?: COMPARE(a->block->end, b->block->end) ?: strcmp(a->dso, b->dso)
		       ?: COMPARE(a->block->dso, b->block->dso);
}

static void add_cycles(struct text *out, u64 cycles)
{
	if (cycles >= 1000000)
		text_printf(out, "%.1fM", (double)cycles / 1e6);
	else if (cycles >= 1000)
		text_printf(out, "%.1fK", (double)cycles / 1e3);
	else
		text_add_decimal(out, cycles, 1);
}

static void add_position(struct text *out, const struct namer *namer,
			 const struct block_of_code *block, u64 address)
{
	struct place place = { .address = address, .symbol = block->symbol, .dso = block->dso };
	CLEANUP(text_deinit) struct text position = { 0 };

	place.source = place_source(namer, &place);
	text_add_source_position(&position, namer, &place);
	text_add_escaped(out, text_string(&position));
}

static void add_cell(struct text *out, const struct block_table *table,
		     const struct block_line *line, enum block_column column)
{
	const struct block_of_code *block = line->block;
	const bool colour = table->style->grid.colour;
	const size_t start = out->count, width = layout[column].width;

	switch (column) {
	case COLUMN_SHARE:
		text_add_percent(out, percent_of(block->all.cycles, table->cycles), width, colour);
		break;
	case COLUMN_CYCLES:
		add_cycles(out, block->all.cycles);
		break;
	case COLUMN_MEAN_SHARE:
		text_add_percent(out, percent_of(mean_of(block), table->means), width, colour);
		break;
	case COLUMN_MEAN:
		add_cycles(out, mean_of(block));
		break;
	case COLUMN_RANGE:
		text_add_char(out, '[');
		add_position(out, table->namer, block, block->start);
		text_add(out, " -> ");
		add_position(out, table->namer, block, block->end);
		text_add_char(out, ']');
		break;
	default:
		text_add_escaped(out, line->dso);
	}
	text_align_right(out, start, width);
}

static void add_titles(struct text *out, const char *separator)
{
	for (unsigned column = 0; column < BLOCK_COLUMNS; column++)
		text_printf(out, "%s%*s", column ? separator ?: "  " : "# ", layout[column].width,
			    layout[column].title);
	text_end_line(out);
	if (separator)
		return;
	for (unsigned column = 0; column < BLOCK_COLUMNS; column++) {
		text_add(out, column ? "  " : "# ");
		text_repeat(out, '.', layout[column].width);
	}
	text_add(out, "\n#\n");
}

static void add_line(struct text *out, const struct block_table *table,
		     const struct block_line *line)
{
	const char *separator = table->style->grid.separator;

	for (unsigned column = 0; column < BLOCK_COLUMNS; column++) {
		if (column || !separator)
			text_add(out, separator ?: "  ");
		add_cell(out, table, line, column);
	}
	text_end_line(out);
}

static void choose_lines(struct block_table *table, const struct profile *profile, u32 event)
{
	vector_for_each(block, &profile->blocks.all) {
		if (block->event != event)
			continue;
		table->means += mean_of(block);
		if (percent_of(block->all.cycles, table->cycles) < table->style->percent_limit)
			continue;
		namer_ask_source(profile->namer, block->dso, block->start);
		namer_ask_source(profile->namer, block->dso, block->end);
		vector_push(
			&table->lines,
			(struct block_line){
				block,
				symtab_name(namer_symtab(table->namer, block->dso), block->symbol),
				table->namer->dsos[block->dso].name,
			});
	}
	namer_answer_sources(profile->namer, SOURCE_LINES, profile->options.workers);
	vector_sort(&table->lines, compare_lines);
}

void text_add_block_table(struct text *out, const struct profile *profile, u32 event,
			  const struct page_style *style)
{
	struct block_table table = {
		.namer = profile->namer,
		.style = style,
		.cycles = profile->blocks.cycles[event],
	};

	choose_lines(&table, profile, event);
	if (!style->quiet)
		add_titles(out, style->grid.separator);
	vector_for_each(line, &table.lines)
		add_line(out, &table, line);
	vector_deinit(&table.lines);
}
