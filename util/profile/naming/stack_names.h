/* The frames of a scan's stacks as places, inlined ones included, and as steps of graphs. */
#pragma once

#include "profile/naming/point.h"

#include <regex.h>

/* What makes two frames the same step of a call graph. */
enum step_key {
	STEP_FUNCTION,
	STEP_ADDRESS,
	STEP_SRCLINE,
};

struct stack_naming {
	enum step_key step_key;
	bool inline_frames;
	bool lines; /* some key wants them for callers too */
	bool steps; /* without, no frame has one */
	bool hide_unresolved;
	bool callers_first;	       /* where the search for a parent starts */
	const regex_t *parent;	       /* NULL if no key or filter asks */
	const regex_t *ignore_callees; /* or NULL */
};

struct named_frame {
	struct place place;
	u32 step;
};

typedef VECTOR(struct named_frame) named_frame_vector;

/* Has the namer load what `naming` needs to know of the frames in the scan's stacks. */
void look_up_frames(struct namer *namer, const struct stack_naming *naming, unsigned workers);

/* Appends the frame's function and then those inlined into it, without their steps. */
void name_frame(const struct namer *namer, const struct stack_naming *naming,
		const struct stack_frame *frame, named_frame_vector *functions);

/* One worker's stack table, named. */
struct named_stacks {
	named_frame_vector frames; /* for each of the table's, outermost function first */
	u32 *first_frames;	   /* by the table's frame id, and one more: where those start */
	u32 *parents; /* by node: an index into `frames`, or NO_ID. NULL unless asked for */
	u32 *cuts;    /* by node: the caller whose callees are ignored, or EMPTY_STACK. Likewise */
};

struct stack_names {
	const struct namer *namer;
	struct stack_naming naming;
	struct named_stacks *parts; /* as the scan's */
	VECTOR(struct place) steps; /* a place of each step; the ids depend on timing */
};

void stack_names_init(struct stack_names *names, struct namer *namer,
		      const struct stack_naming *naming, unsigned workers);
void stack_names_deinit(struct stack_names *names);

/* The point's stack. Where callees are ignored, also moves the point to their caller. */
u32 stack_names_apply(const struct stack_names *names, struct point *point);

/* NULL if no frame of the point's stack matches. */
const struct place *stack_names_parent(const struct stack_names *names, const struct point *point);

/* Adds a step as a call graph shows it. */
void text_add_step(struct text *text, const struct stack_names *names, u32 step);

/* An order for steps that cost the same, as qsort() wants it. */
int compare_steps(const struct stack_names *names, u32 a, u32 b);
