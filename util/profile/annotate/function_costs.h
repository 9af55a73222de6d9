/* The sampled functions of a scan, each with the addresses of its samples. */
#pragma once

#include "profile/annotate/annotation.h"
#include "profile/rows/profile.h"

struct function_cost {
	struct sampled_function sampled;
	u64 samples;
	double percent; /* of the period; of several events, the greatest */
};

struct function_costs {
	const struct namer *namer;
	u32_vector events; /* those with samples, as indexes into the scan's; hits count in these */
	VECTOR(struct function_cost) functions; /* hottest first */
	VECTOR(struct code_hit) hits;
};

/* The scan must have counted by FACETS_OF_CODE. The filter and the totals are the profile's. */
void function_costs_init(struct function_costs *costs, const struct profile *profile);
void function_costs_deinit(struct function_costs *costs);

const char *function_cost_name(const struct function_costs *costs,
			       const struct function_cost *function);

/* Where objdump has it, if its file was found. */
u64 function_cost_address(const struct function_costs *costs, const struct function_cost *function);

/* How well a name that the user gave fits a function; better ones come later. */
enum name_fit {
	FIT_NONE,
	FIT_PART,	 /* only good for a suggestion */
	FIT_UNQUALIFIED, /* but for namespaces and classes */
	FIT_BARE,	 /* but for parameters, or the suffix of a clone */
	FIT_EXACT,
};

/* Lists the indexes of the functions that fit best. `wanted` is NAME or NAME@0xADDRESS. */
enum name_fit function_costs_find(const struct function_costs *costs, const char *wanted,
				  u32_vector *found);
