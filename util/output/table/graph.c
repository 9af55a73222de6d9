#include "output/table/graph.h"

#include "base/sort.h"
#include "output/percent.h"
#include "output/table/step_note.h"

#define MARGIN 12
#define LEVEL_WIDTH 11
#define TRUNK "---"
#define FLAT_VALUE_MARGIN 11
#define FLAT_FRAME_MARGIN 16

struct printer {
	struct text *out;
	const struct stack_names *names;
	const struct call_graph *graph;
	const struct graph_style *style;
	struct text indent; /* the margin, and the bars of the levels that are still open */
};

static bool lists_chains(const struct graph_style *style)
{
	return style->mode == GRAPH_FLAT || style->mode == GRAPH_FOLDED;
}

struct graph_request graph_request_for(const struct profile *profile,
				       const struct graph_style *style, u64 total)
{
	const bool fractal = style->mode == GRAPH_FRACTAL;

	return (struct graph_request){
		.callers_first = profile->options.stacks.callers_first,
		.by_step = lists_chains(style),
		.least_period = fractal ? 0 : (u64)((double)total * (style->threshold / 100)),
		.least_share = fractal ? style->threshold / 100 : 0,
	};
}

void text_add_graph_value(struct text *out, const struct graph_style *style, struct cost cost,
			  u64 whole)
{
	if (style->value == GRAPH_PERCENT)
		text_add_percent(out, percent_of(cost.period, whole), 0, style->colour);
	else
		text_add_decimal(out, style->value == GRAPH_PERIOD ? cost.period : cost.samples, 1);
}

static void add_step(const struct printer *printer, const struct graph_node *node, u32 index)
{
	text_add_step(printer->out, printer->names,
		      printer->graph->steps.items[node->first_step + index]);
	if (printer->graph->notes.count && !lists_chains(printer->style))
		text_add_step_note(printer->out,
				   &printer->graph->notes.items[node->first_step + index],
				   scan_elf_machine(printer->names->namer->scan));
}

static void add_indent(const struct printer *printer)
{
	text_append(printer->out, printer->indent.items, printer->indent.count);
}

static void add_bar_line(const struct printer *printer)
{
	add_indent(printer);
	text_add(printer->out, "|\n");
}

static void open_branch(const struct printer *printer, char bar, struct cost cost, u64 whole)
{
	add_indent(printer);
	text_add_char(printer->out, bar);
	text_add(printer->out, "--");
	text_add_graph_value(printer->out, printer->style, cost, whole);
	text_add(printer->out, "--");
}

static void add_children(struct printer *printer, const struct graph_node *parent, u64 whole);

static void add_branch(struct printer *printer, const struct graph_node *node, bool is_last,
		       u64 whole)
{
	const char bar = is_last ? ' ' : '|';

	add_bar_line(printer);
	open_branch(printer, bar, node->total, whole);
	text_add_char(&printer->indent, bar);
	text_repeat(&printer->indent, ' ', LEVEL_WIDTH - 1);
	for (u32 i = 0; i < node->step_count; i++) {
		if (i)
			add_indent(printer);
		add_step(printer, node, i);
		text_end_line(printer->out);
	}
	add_children(printer, node,
		     printer->style->mode == GRAPH_FRACTAL ? node->below.period : whole);
	printer->indent.count -= LEVEL_WIDTH;
}

static void add_children(struct printer *printer, const struct graph_node *parent, u64 whole)
{
	const bool fractal = printer->style->mode == GRAPH_FRACTAL;
	const u32 shown = MIN(parent->child_count, printer->style->limit ?: UINT32_MAX);
	struct cost hidden = { whole, parent->below.samples };

	for (u32 i = 0; i < shown; i++) {
		const struct graph_node *child =
			&printer->graph->nodes.items[parent->first_child + i];

		hidden.period -= child->total.period;
		hidden.samples -= child->total.samples;
		add_branch(printer, child,
			   i + 1 == parent->child_count && !(fractal && hidden.period), whole);
	}
	if (fractal && shown && hidden.period &&
	    (hidden.samples || printer->style->value != GRAPH_COUNT)) {
		open_branch(printer, ' ', hidden, whole);
		text_add(printer->out, "[...]\n");
	}
}

/* A lone root that has all of the row's period needs no number. */
static void add_trunk(struct printer *printer, const struct graph_node *trunk)
{
	const u32 first = printer->style->omits_own_name;
	const u32 shown = MIN(trunk->step_count - first, printer->style->limit ?: UINT32_MAX);

	for (u32 i = 0; i < shown; i++) {
		if (!i)
			add_bar_line(printer);
		add_indent(printer);
		if (!i) {
			text_add(printer->out, TRUNK);
			text_repeat(&printer->indent, ' ', strlen(TRUNK));
		}
		add_step(printer, trunk, first + i);
		text_end_line(printer->out);
	}
}

static void add_tree(struct printer *printer, u64 total)
{
	const struct graph_node *root = printer->graph->nodes.items, *top = root;
	const size_t start = printer->out->count;

	text_repeat(&printer->indent, ' ', MARGIN);
	if (root->child_count == 1 && root[root->first_child].total.period == root->total.period) {
		top = &root[root->first_child];
		add_trunk(printer, top);
	}
	add_children(printer, top,
		     printer->style->mode == GRAPH_FRACTAL ? root->total.period : total);
	if (printer->out->count > start)
		text_add_char(printer->out, '\n');
}

static struct cost ending_at(const struct graph_node *node)
{
	return (struct cost){ node->total.period - node->below.period,
			      node->total.samples - node->below.samples };
}

typedef VECTOR(struct sort_item) chain_vector;

/* Of chains that cost the same, a longer one comes before the one that it extends. */
static void find_chains(const struct call_graph *graph, u32 id, u64 least, chain_vector *chains)
{
	const struct graph_node *node = &graph->nodes.items[id];

	for (u32 i = 0; i < node->child_count; i++)
		find_chains(graph, node->first_child + i, least, chains);
	if (id && ending_at(node).period >= MAX(least, 1))
		vector_push(chains, (struct sort_item){ ~ending_at(node).period, id });
}

static void add_frames(const struct printer *printer, u32 id)
{
	const struct graph_node *node = &printer->graph->nodes.items[id];

	if (node->parent)
		add_frames(printer, node->parent);
	for (u32 i = 0; i < node->step_count; i++) {
		if (printer->style->mode == GRAPH_FLAT) {
			text_end_line(printer->out);
			text_repeat(printer->out, ' ', FLAT_FRAME_MARGIN);
		} else {
			text_add(printer->out, i || node->parent ? printer->style->separator : " ");
		}
		add_step(printer, node, i);
	}
}

static void add_chains(const struct printer *printer, u64 least, u64 total)
{
	const bool flat = printer->style->mode == GRAPH_FLAT;
	chain_vector chains = { 0 };

	find_chains(printer->graph, 0, least, &chains);
	radix_sort(chains.items, chains.count);
	chains.count = MIN(chains.count, printer->style->limit ?: SIZE_MAX);
	vector_for_each(chain, &chains) {
		text_repeat(printer->out, ' ', flat ? FLAT_VALUE_MARGIN : 0);
		text_add_graph_value(printer->out, printer->style,
				     ending_at(&printer->graph->nodes.items[chain->id]), total);
		add_frames(printer, chain->id);
		text_end_line(printer->out);
		if (flat)
			text_add_char(printer->out, '\n');
	}
	vector_deinit(&chains);
}

void text_add_graph(struct text *out, const struct profile *profile, const struct call_graph *graph,
		    const struct graph_style *style, u64 total)
{
	struct printer printer = {
		.out = out, .names = &profile->stack_names, .graph = graph, .style = style
	};

	if (!graph->nodes.items[0].child_count)
		return;
	if (lists_chains(style))
		add_chains(&printer, graph_request_for(profile, style, total).least_period, total);
	else
		add_tree(&printer, total);
	text_deinit(&printer.indent);
}
