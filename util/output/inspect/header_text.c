#include "output/inspect/header_text.h"

#include "base/escape.h"
#include "output/inspect/attr_text.h"
#include "output/inspect/features.h"

#define RULE "# ========\n"
#define COMPRESSION_ZSTD 1

static void describe_cpu_counts(struct text *out, const struct header *header UNUSED,
				struct cursor *section)
{
	const u32 available = cursor_u32(section);

	text_printf(out, "# nrcpus online : %" PRIu32 "\n# nrcpus avail : %" PRIu32 "\n",
		    cursor_u32(section), available);
}

static void describe_memory(struct text *out, const struct header *header UNUSED,
			    struct cursor *section)
{
	text_printf(out, "# total memory : %" PRIu64 " kB\n", cursor_u64(section));
}

static void describe_command(struct text *out, const struct header *header UNUSED,
			     struct cursor *section)
{
	CLEANUP(text_deinit) struct text words = { 0 };

	for_each_listed(section)
		add_feature_string(&words, " ", section, "");
	text_add(out, "# cmdline :");
	vector_for_each(character, &words) {
		if (*character == '\'')
			text_add_char(out, '\\');
		text_add_char(out, *character);
	}
	text_end_line(out);
}

static void describe_events(struct text *out, const struct header *header, struct cursor *section)
{
	const u32 count = cursor_u32(section), attr_size = cursor_u32(section);

	for (u32 i = 0; i < count && !section->failed; i++) {
		const struct cursor attr = cursor_slice(section, attr_size);
		const u32 ids = cursor_u32(section);

		add_feature_string(out, "# event : name = ", section, ", ");
		for (u32 id = 0; id < ids && !section->failed; id++)
			text_printf(out, "%s %" PRIu64, id ? "," : ", id = {", cursor_u64(section));
		text_add(out, ids ? " }" : "");
		text_add_attr(out, header, attr);
		text_end_line(out);
	}
}

static void describe_groups(struct text *out, const struct header *header, struct cursor *section)
{
	for_each_listed(section) {
		const char *name = feature_string(section);
		const u64 leader = cursor_u32(section), end = leader + cursor_u32(section);

		section->failed |= end > header->events.all.count;
		if (section->failed || end - leader < 2)
			continue;
		text_add(out, "# group: ");
		text_add_escaped(out, string_equal(name, "{anon_group}") ? "" : name);
		for (u64 member = leader; member < end; member++) {
			text_add_char(out, member == leader ? '{' : ',');
			text_add_escaped(out, header->events.all.items[member]->name);
		}
		text_add(out, "}\n");
	}
}

static void add_seconds(struct text *out, const char *before, u64 time)
{
	text_add(out, before);
	text_add_seconds(out, time, false);
}

static void describe_sample_times(struct text *out, const struct header *header UNUSED,
				  struct cursor *section)
{
	const u64 first = cursor_u64(section), last = cursor_u64(section);

	add_seconds(out, "# time of first sample : ", first);
	add_seconds(out, "\n# time of last sample : ", last);
	text_printf(out, "\n# sample duration : %10.3f ms\n", (double)(last - first) / 1e6);
}

/* The section holds the clock's resolution in nanoseconds. */
static void describe_clock_rate(struct text *out, const struct header *header UNUSED,
				struct cursor *section)
{
	text_printf(out, "# clockid frequency: %g MHz\n", 1e3 / (double)(cursor_u64(section) ?: 1));
}

static const char *clock_name(u32 clock)
{
	static const char *const names[] = {
		[CLOCK_REALTIME] = "realtime",
		[CLOCK_MONOTONIC] = "monotonic",
		[CLOCK_MONOTONIC_RAW] = "monotonic_raw",
		[CLOCK_BOOTTIME] = "boottime",
		[CLOCK_TAI] = "tai",
	};

	return clock < ARRAY_SIZE(names) && names[clock] ? names[clock] : "(not found)";
}

static void add_date(struct text *out, time_t time, bool numeric)
{
	struct tm local = { 0 };
	char date[64];

	localtime_r(&time, &local);
	text_append(out, date,
		    strftime(date, sizeof(date), numeric ? "%F %T" : "%a %b %e %T %Y", &local));
}

static void describe_clock(struct text *out, const struct header *header UNUSED,
			   struct cursor *section)
{
	cursor_u32(section); /* version */

	const u32 clock = cursor_u32(section);
	const u64 wall = cursor_u64(section), own = cursor_u64(section);
	text_printf(out, "# clockid: %s (%" PRIu32 ")\n# reference time: ", clock_name(clock),
		    clock);
	add_date(out, (time_t)(wall / NANOSECONDS), true);
	text_printf(out, ".%06" PRIu64, wall % NANOSECONDS / 1000);
	add_seconds(out, " = ", wall);
	text_printf(out, " (TOD) = %" PRIu64 ".%09" PRIu64 " (%s)\n", own / NANOSECONDS,
		    own % NANOSECONDS, clock_name(clock));
}

static void describe_directory(struct text *out, const struct header *header UNUSED,
			       struct cursor *section)
{
	text_printf(out, "# directory data version : %" PRIu64 "\n", cursor_u64(section));
}

static void describe_compression(struct text *out, const struct header *header UNUSED,
				 struct cursor *section)
{
	cursor_u32(section); /* version */

	const u32 method = cursor_u32(section), level = cursor_u32(section);
	text_printf(out, "# compressed : %s, level = %" PRIu32 ", ratio = %" PRIu32 "\n",
		    method == COMPRESSION_ZSTD ? "Zstd" : "Unknown", level, cursor_u32(section));
}

static void describe_elf_machine(struct text *out, const struct header *header UNUSED,
				 struct cursor *section)
{
	text_printf(out, "# e_machine : %" PRIu32 "\n", cursor_u32(section));
	text_printf(out, "#   e_flags : %" PRIu32 "\n", cursor_u32(section));
}

static void describe_cache_line(struct text *out, const struct header *header UNUSED,
				struct cursor *section)
{
	text_printf(out, "# cacheline size: %" PRIu32 "\n", cursor_u32(section));
}

static const struct feature_text {
	const char *name;
	feature_describer *describe;
	bool lengthy;	   /* so it is shown only on request */
	const char *label; /* of a section that is one string */
	const char *line;  /* of one that tells something by being there */
} features[FEATURE_END] = {
	[FEATURE_TRACING_DATA] = { .name = "TRACING_DATA" },
	[FEATURE_BUILD_ID] = { .name = "BUILD_ID" },
	[FEATURE_HOSTNAME] = { "HOSTNAME", .label = "# hostname : " },
	[FEATURE_OSRELEASE] = { "OSRELEASE", .label = "# os release : " },
	[FEATURE_VERSION] = { "VERSION", .label = "# perf version : " },
	[FEATURE_ARCH] = { "ARCH", .label = "# arch : " },
	[FEATURE_NRCPUS] = { "NRCPUS", .describe = describe_cpu_counts },
	[FEATURE_CPUDESC] = { "CPUDESC", .label = "# cpudesc : " },
	[FEATURE_CPUID] = { "CPUID", .label = "# cpuid : " },
	[FEATURE_TOTAL_MEM] = { "TOTAL_MEM", .describe = describe_memory },
	[FEATURE_CMDLINE] = { "CMDLINE", .describe = describe_command },
	[FEATURE_EVENT_DESC] = { "EVENT_DESC", .describe = describe_events },
	[FEATURE_CPU_TOPOLOGY] = { "CPU_TOPOLOGY", describe_cpu_topology, .lengthy = true },
	[FEATURE_NUMA_TOPOLOGY] = { "NUMA_TOPOLOGY", describe_numa_topology, .lengthy = true },
	[FEATURE_BRANCH_STACK] = { "BRANCH_STACK",
				   .line = "# contains samples with branch stack\n" },
	[FEATURE_PMU_MAPPINGS] = { "PMU_MAPPINGS", .describe = describe_pmu_mappings },
	[FEATURE_GROUP_DESC] = { "GROUP_DESC", .describe = describe_groups },
	[FEATURE_AUXTRACE] = { "AUXTRACE",
			       .line = "# contains AUX area data (e.g. instruction trace)\n" },
	[FEATURE_STAT] = { "STAT", .line = "# contains stat data\n" },
	[FEATURE_CACHE] = { "CACHE", describe_caches, .lengthy = true },
	[FEATURE_SAMPLE_TIME] = { "SAMPLE_TIME", .describe = describe_sample_times },
	[FEATURE_MEM_TOPOLOGY] = { "MEM_TOPOLOGY", describe_memory_topology, .lengthy = true },
	[FEATURE_CLOCKID] = { "CLOCKID", .describe = describe_clock_rate },
	[FEATURE_DIR_FORMAT] = { "DIR_FORMAT", .describe = describe_directory },
	[FEATURE_BPF_PROG_INFO] = { "BPF_PROG_INFO", .describe = describe_bpf_programs },
	[FEATURE_BPF_BTF] = { "BPF_BTF", .describe = describe_bpf_types },
	[FEATURE_COMPRESSED] = { "COMPRESSED", .describe = describe_compression },
	[FEATURE_CPU_PMU_CAPS] = { "CPU_PMU_CAPS", .describe = describe_cpu_capabilities },
	[FEATURE_CLOCK_DATA] = { "CLOCK_DATA", .describe = describe_clock },
	[FEATURE_HYBRID_TOPOLOGY] = { "HYBRID_TOPOLOGY", describe_hybrid_topology,
				      .lengthy = true },
	[FEATURE_PMU_CAPS] = { "PMU_CAPS", .describe = describe_pmu_capabilities },
	[FEATURE_CPU_DOMAIN_INFO] = { "CPU_DOMAIN_INFO", describe_cpu_domains, .lengthy = true },
	[FEATURE_E_MACHINE] = { "E_MACHINE", .describe = describe_elf_machine },
	[FEATURE_CLN_SIZE] = { "CLN_SIZE", .describe = describe_cache_line },
};

const char *feature_name(u64 feature)
{
	return feature < FEATURE_END ? features[feature].name : NULL;
}

bool text_add_feature(struct text *out, const struct header *header, u64 feature,
		      struct cursor section)
{
	if (!feature_name(feature))
		return false;

	const struct feature_text *text = &features[feature];
	const size_t start = out->count;
	const bool empty = !cursor_left(&section);
	if (text->describe)
		text->describe(out, header, &section);
	else if (text->label)
		add_feature_string(out, text->label, &section, "\n");
	else if (text->line)
		text_add(out, text->line);
	if (section.failed) {
		out->count = start;
		text_printf(out, "# %s info is %s\n", text->name, empty ? "empty" : "malformed");
	}
	return out->count > start;
}

static void add_features(struct text *out, const struct header *header, bool full)
{
	for (unsigned feature = 0; feature < FEATURE_END; feature++) {
		if (!header->features[feature].present)
			continue;
		if (features[feature].lengthy && !full)
			text_printf(out, "# %s info available, use -I to display\n",
				    features[feature].name);
		else
			text_add_feature(out, header, feature, header_feature(header, feature));
	}
}

static void add_missing_features(struct text *out, const struct header *header)
{
	text_add(out, "# missing features:");
	for (unsigned feature = FEATURE_TRACING_DATA; feature < FEATURE_END; feature++)
		if (!header->features[feature].present)
			text_printf(out, " %s", features[feature].name);
	text_end_line(out);
}

void text_add_header(struct text *out, const struct input *input, bool full)
{
	const struct header *header = &input->header;

	text_add(out, RULE);
	if (input->modified.tv_sec) {
		text_add(out, "# captured on    : ");
		add_date(out, input->modified.tv_sec, false);
		text_end_line(out);
	}
	text_printf(out,
		    "# header version : %d\n# data offset    : %" PRIu64
		    "\n# data size      : %" PRIu64 "\n# feat offset    : %" PRIu64 "\n",
		    !header->has_old_magic, header->data_offset, header->data_size,
		    header->data_offset + header->data_size);

	/* A pipe sends its features as records, after the header proper. */
	if (header->is_pipe)
		text_add(out, RULE "#\n");
	add_features(out, header, full);
	if (!header->is_pipe) {
		add_missing_features(out, header);
		text_add(out, RULE "#\n");
	}
}
