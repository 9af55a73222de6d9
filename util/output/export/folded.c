/* A line for each stack: `context;outermost;...;innermost cost`. */
#include "output/export/formats.h"
#include "profile/calls/stack_tree.h"

#define STACKS_PER_PIECE 128

/* The labels of a tree as they are printed, each followed by a semicolon. */
struct printed_labels {
	struct text text;
	VECTOR(size_t) starts; /* and the end of the last */
};

struct folded_job {
	struct stack_tree tree;
	struct printed_labels frames, contexts;
	size_t stack_count;
	bool counts_samples;
};

/* The frames of the previous line, most of which the next one shares. */
struct path {
	struct text text;
	VECTOR(struct path_step {
		u32 node;
		size_t end;
	}) steps;
	u32_vector missing;
};

static void print_labels(struct printed_labels *printed, const struct labels *labels, char between)
{
	struct text *text = &printed->text;

	for (u32 rank = 0; rank < labels_count(labels); rank++) {
		const struct pool_entry label = label_at(labels, rank);

		vector_push(&printed->starts, text->count);
		label_for_each(value, label)
		{
			for (const char *at = *value ? value : "[unknown]"; *at; at++)
				text_add_char(text, *at == ';' ? ':' : *at);
			text_add_char(text, between);
		}
		if (label.length)
			vector_last(text) = ';';
	}
	vector_push(&printed->starts, text->count);
}

static void printed_labels_deinit(struct printed_labels *printed)
{
	text_deinit(&printed->text);
	vector_deinit(&printed->starts);
}

static void add_label(struct text *out, const struct printed_labels *printed, u32 rank)
{
	const size_t *start = &printed->starts.items[rank];

	if (start[1] > start[0])
		text_append(out, printed->text.items + start[0], start[1] - start[0]);
}

/* Ids grow along a path, so the greater of two nodes is never an ancestor of the other. */
static void move_path(struct path *path, const struct folded_job *job, u32 node)
{
	const struct tree_node *nodes = job->tree.nodes.items;

	for (u32 last; (last = vector_last(&path->steps).node) != node;) {
		if (last > node) {
			path->steps.count--;
		} else {
			vector_push(&path->missing, node);
			node = nodes[node].parent;
		}
	}
	path->text.count = vector_last(&path->steps).end;
	while (path->missing.count) {
		node = path->missing.items[--path->missing.count];
		add_label(&path->text, &job->frames, nodes[node].frame);
		vector_push(&path->steps, (struct path_step){ node, path->text.count });
	}
}

static void make_piece(void *context, size_t piece, unsigned worker UNUSED, struct text *out)
{
	const struct folded_job *job = context;
	const size_t end = MIN((piece + 1) * STACKS_PER_PIECE, job->stack_count);
	struct path path = { 0 };

	vector_push(&path.steps, (struct path_step){ 0 });
	for (size_t i = piece * STACKS_PER_PIECE; i < end; i++) {
		const struct tree_stack *stack = &job->tree.stacks.items[i];
		const size_t start = out->count;

		move_path(&path, job, stack->node);
		add_label(out, &job->contexts, stack->context);
		text_append(out, path.text.items, path.text.count);
		if (out->count == start)
			text_add(out, "all;");
		vector_last(out) = ' ';
		text_add_decimal(out,
				 job->counts_samples ? stack->cost.samples : stack->cost.period, 1);
		text_add_char(out, '\n');
	}
	text_deinit(&path.text);
	vector_deinit(&path.steps);
	vector_deinit(&path.missing);
}

void write_folded(struct writer *writer, const struct profile *profile,
		  const struct format_style *style)
{
	const struct stack_tree_request request = {
		.unlabelled_key = style->sort_given ? NULL : &key_dso,
		.percent_limit = style->percent_limit,
	};
	struct folded_job job = { .counts_samples = style->counts_samples };

	if (!profile->tables.count)
		return;
	stack_tree_init(&job.tree, profile, &request);
	print_labels(&job.frames, &job.tree.frames, ' ');
	print_labels(&job.contexts, &job.tree.contexts, ';');
	job.stack_count = partition_point(job.tree.stacks.count, i,
					  job.tree.stacks.items[i].event ==
						  profile->tables.items[0].events.items[0]);
	writer_add_pieces(writer, profile->options.workers,
			  howmany(job.stack_count, STACKS_PER_PIECE), make_piece, &job);
	printed_labels_deinit(&job.frames);
	printed_labels_deinit(&job.contexts);
	stack_tree_deinit(&job.tree);
}
