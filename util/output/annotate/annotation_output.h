/* An annotated function as text or as JSON. */
#pragma once

#include "profile/annotate/annotation.h"

enum cost_format {
	COST_PERCENT,
	COST_SAMPLES,
	COST_PERIOD
};

struct annotation_event {
	const char *name;
	struct cost total; /* of the whole profile */
};

struct annotation_style {
	const struct annotation_event *events;
	enum cost_format format;
	bool percent_of_profile; /* rather than of the function */
	bool percent_of_samples; /* rather than of the period */
	bool source_only;
	bool raw_bytes;
	bool full_paths;
	bool quiet; /* no heading */
	bool colour;
};

/* The share of one event's cost, from 0 to 100, as the style defines it. */
double annotation_percent(const struct annotation *annotation, const struct annotation_style *style,
			  const struct cost *costs, u32 event);

void annotation_add_text(struct text *out, const struct annotation *annotation,
			 const struct annotation_style *style);

/* Pieces of that text, for other layouts. Without `costs` there are blanks. */
void annotation_add_cost_titles(struct text *out, const struct annotation *annotation,
				const struct annotation_style *style);
void annotation_add_costs(struct text *out, const struct annotation *annotation,
			  const struct annotation_style *style, const struct cost *costs);
void text_add_instruction_bytes(struct text *out, const struct annotated_instruction *instruction);

/* Whole lines, if any: what is amiss with the function, and what goes before an instruction. */
void annotation_add_remarks(struct text *out, const struct annotation *annotation,
			    const struct annotation_style *style);
void annotation_add_source(struct text *out, const struct annotation *annotation,
			   const struct annotation_style *style,
			   const struct annotated_instruction *instruction);

/* One object, without a line end. */
void annotation_add_json(struct text *out, const struct annotation *annotation,
			 const struct annotation_style *style);
