/* Which call graphs of a table are open, and how far. Each is built when it is first shown. */
#pragma once

#include "base/int_map.h"
#include "output/table/graph.h"

enum opening {
	FOLD_CLOSED,
	FOLD_OPEN, /* its branches start closed */
	FOLD_OPEN_DEEP,
};

struct fold_line {
	u32 node;
	u32 step; /* counted within the node */
	u32 depth;
};

/* The graph below one line of the table. */
struct fold {
	enum opening opening;
	struct call_graph graph; /* empty until it is built */
	bool *open_nodes;
	VECTOR(struct fold_line) lines;
};

struct folds {
	struct graph_builder *builder; /* borrowed; NULL if the profile has no graphs */
	const struct table *table;
	struct graph_request request;
	u32 sibling_limit;	    /* 0 for none */
	enum opening usual_opening; /* of the lines that are not in `by_line` */
	struct int_map by_line;
};

/* Opens or closes all. */
void folds_reset(struct folds *folds, enum opening opening);
void folds_deinit(struct folds *folds);

/* The same lines stay open, but their graphs start afresh if the request differs. */
void folds_set_request(struct folds *folds, struct graph_request request);

/* NULL if the line is closed. */
struct fold *folds_at(struct folds *folds, u32 line);
void folds_set(struct folds *folds, u32 line, enum opening opening);

/* Whether the node has more than its first step to show. */
static inline bool node_unfolds(const struct graph_node *node)
{
	return node->step_count > 1 || node->child_count;
}

/* Returns the index of the node's first line. */
u32 fold_set_node(const struct folds *folds, struct fold *fold, u32 node, enum opening opening);
