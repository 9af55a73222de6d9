/* The text of the longer feature sections. */
#pragma once

#include "base/escape.h"
#include "base/text.h"
#include "session/format/header.h"

typedef void feature_describer(struct text *out, const struct header *header,
			       struct cursor *section);

feature_describer describe_cpu_topology, describe_numa_topology, describe_caches,
	describe_memory_topology, describe_hybrid_topology, describe_cpu_domains,
	describe_pmu_mappings, describe_cpu_capabilities, describe_pmu_capabilities;
feature_describer describe_bpf_programs, describe_bpf_types;

/* Takes a string from the section, and adds it escaped between the two texts. */
static inline void add_feature_string(struct text *out, const char *before, struct cursor *section,
				      const char *after)
{
	text_add(out, before);
	text_add_escaped(out, feature_string(section));
	text_add(out, after);
}
