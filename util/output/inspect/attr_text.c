#include "output/inspect/attr_text.h"

#include "base/escape.h"

#define PMU_SHIFT 32
#define AUX_ACTION_OFFSET 116

#define WORD(list, index) ((index) < ARRAY_SIZE(list) ? (list)[index] : NULL)

static const char *const types[] = { "PERF_TYPE_HARDWARE",   "PERF_TYPE_SOFTWARE",
				     "PERF_TYPE_TRACEPOINT", "PERF_TYPE_HW_CACHE",
				     "PERF_TYPE_RAW",	     "PERF_TYPE_BREAKPOINT" };
static const char *const hardware_events[] = {
	"CPU_CYCLES",
	"INSTRUCTIONS",
	"CACHE_REFERENCES",
	"CACHE_MISSES",
	"BRANCH_INSTRUCTIONS",
	"BRANCH_MISSES",
	"BUS_CYCLES",
	"STALLED_CYCLES_FRONTEND",
	"STALLED_CYCLES_BACKEND",
	"REF_CPU_CYCLES",
};
static const char *const software_events[] = {
	"CPU_CLOCK",	    "TASK_CLOCK",      "PAGE_FAULTS",	  "CONTEXT_SWITCHES",
	"CPU_MIGRATIONS",   "PAGE_FAULTS_MIN", "PAGE_FAULTS_MAJ", "ALIGNMENT_FAULTS",
	"EMULATION_FAULTS", "DUMMY",	       "BPF_OUTPUT",	  "CGROUP_SWITCHES",
};
static const char *const caches[] = { "L1D", "L1I", "LL", "DTLB", "ITLB", "BPU", "NODE" };
static const char *const cache_operations[] = { "READ", "WRITE", "PREFETCH" };
static const char *const cache_results[] = { "ACCESS", "MISS" };

/* Each list names the bits of a word, lowest first. */
static const char sample_bits[] =
	"IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK REGS_USER "
	"STACK_USER WEIGHT DATA_SRC IDENTIFIER TRANSACTION REGS_INTR PHYS_ADDR AUX CGROUP "
	"DATA_PAGE_SIZE CODE_PAGE_SIZE WEIGHT_STRUCT";
static const char read_bits[] = "TOTAL_TIME_ENABLED TOTAL_TIME_RUNNING ID GROUP LOST";
static const char branch_bits[] =
	"USER KERNEL HV ANY ANY_CALL ANY_RETURN IND_CALL ABORT_TX IN_TX NO_TX COND CALL_STACK "
	"IND_JUMP CALL NO_FLAGS NO_CYCLES TYPE_SAVE HW_INDEX PRIV_SAVE COUNTERS";
static const char flags_before_precision[] =
	"disabled inherit pinned exclusive exclude_user exclude_kernel exclude_hv exclude_idle "
	"mmap comm freq inherit_stat enable_on_exec task watermark";
static const char flags_after_precision[] =
	"mmap_data sample_id_all exclude_host exclude_guest exclude_callchain_kernel "
	"exclude_callchain_user mmap2 comm_exec use_clockid context_switch write_backward "
	"namespaces ksymbol bpf_event aux_output cgroup text_poke build_id inherit_thread "
	"remove_on_exec sigtrap defer_callchain defer_output";
static const char aux_actions[] = "aux_start_paused aux_pause aux_resume";

/* The settings after the flags. */
static const struct setting {
	const char *name;
	u8 offset, size;
	enum {
		DECIMAL,
		SIGNED,
		HEX,
		BRANCH_BITS
	} style;
} settings[] = {
	{ "{ wakeup_events, wakeup_watermark }", 48, 4, DECIMAL },
	{ "bp_type", 52, 4, DECIMAL },
	{ "{ bp_addr, config1 }", 56, 8, HEX },
	{ "{ bp_len, config2 }", 64, 8, HEX },
	{ "branch_sample_type", 72, 8, BRANCH_BITS },
	{ "sample_regs_user", 80, 8, HEX },
	{ "sample_stack_user", 88, 4, DECIMAL },
	{ "clockid", 92, 4, SIGNED },
	{ "sample_regs_intr", 96, 8, HEX },
	{ "aux_watermark", 104, 4, DECIMAL },
	{ "sample_max_stack", 108, 2, DECIMAL },
	{ "aux_sample_size", 112, 4, DECIMAL },
	{ "sig_data", 120, 8, DECIMAL },
};

/* Adds the name of each set bit, between `before` and `after`. */
static void add_bit_names(struct text *out, const char *names, u64 bits, const char *before,
			  const char *after)
{
	for (; *names; bits >>= 1) {
		const size_t length = strcspn(names, " ");

		if (bits & 1)
			text_printf(out, "%s%.*s%s", before, (int)length, names, after);
		names += length + (names[length] == ' ');
	}
}

static void add_set(struct text *out, const char *setting, const char *names, u64 bits)
{
	CLEANUP(text_deinit) struct text list = { 0 };

	add_bit_names(&list, names, bits, "|", "");
	if (list.count)
		text_printf(out, ", %s = %s", setting, text_string(&list) + 1);
}

/* perf lists three of the bits ahead of their turn. */
static void add_sample_type(struct text *out, u64 type)
{
	static const u64 turns[] = { SAMPLE_WEIGHT - 1, SAMPLE_IDENTIFIER, SAMPLE_REGS_INTR,
				     SAMPLE_DATA_SRC, UINT64_MAX };
	CLEANUP(text_deinit) struct text list = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(turns); type &= ~turns[i++])
		add_bit_names(&list, sample_bits, type & turns[i], "|", "");
	if (list.count)
		text_printf(out, ", sample_type = %s", text_string(&list) + 1);
}

/* As the recorded machine called it. NULL if the recording does not say. */
static const char *pmu_name(const struct header *header, u32 type)
{
	struct cursor section = header_feature(header, FEATURE_PMU_MAPPINGS);

	for_each_listed(&section) {
		const u32 number = cursor_u32(&section);
		const char *name = feature_string(&section);

		if (number == type)
			return name;
	}
	return NULL;
}

static void add_meaning(struct text *out, const char *meaning)
{
	if (!meaning || !*meaning)
		return;
	text_add(out, " (");
	text_add_escaped(out, meaning);
	text_add_char(out, ')');
}

static void add_generic_event(struct text *out, const struct event_attr *attr)
{
	const char *event = WORD(hardware_events, (u32)attr->config);
	const char *cache = WORD(caches, (u8)attr->config);
	const char *operation = WORD(cache_operations, (u8)(attr->config >> 8));
	const char *result = WORD(cache_results, (u8)(attr->config >> 16));

	if (attr->type == EVENT_HARDWARE && event)
		text_printf(out, "PERF_COUNT_HW_%s", event);
	else if (attr->type == EVENT_CACHE && cache && operation && result)
		text_printf(
			out,
			"PERF_COUNT_HW_CACHE_RESULT_%s | PERF_COUNT_HW_CACHE_OP_%s | PERF_COUNT_HW_CACHE_%s",
			result, operation, cache);
}

static void add_config(struct text *out, const struct header *header, const struct event_attr *attr)
{
	CLEANUP(text_deinit) struct text meaning = { 0 };
	const struct trace_format *format = header_trace_format(header, attr);
	const u32 pmu_type = attr->config >> PMU_SHIFT;
	const char *pmu = pmu_type ? pmu_name(header, pmu_type) : NULL;

	text_printf(out, ", config = %#" PRIx64, attr->config);
	if (format)
		text_add(&meaning, format->name);
	else if (attr->type == EVENT_SOFTWARE && attr->config < ARRAY_SIZE(software_events))
		text_printf(&meaning, "PERF_COUNT_SW_%s", software_events[attr->config]);
	else
		add_generic_event(&meaning, attr);

	AUTO_FREE char *on_pmu =
		pmu && meaning.count ? xasprintf("%s/%s/", pmu, text_string(&meaning)) : NULL;
	add_meaning(out, on_pmu ?: text_string(&meaning));
}

/* Zero if the attribute is too old to have it. */
static u64 number_at(struct cursor stored, size_t offset, size_t size)
{
	cursor_bytes(&stored, offset);
	return size == sizeof(u64)   ? cursor_u64(&stored)
	       : size == sizeof(u32) ? cursor_u32(&stored)
				     : cursor_u16(&stored);
}

static void add_setting(struct text *out, const struct setting *setting, u64 value)
{
	if (!value)
		return;
	if (setting->style == BRANCH_BITS)
		add_set(out, setting->name, branch_bits, value);
	else if (setting->style == SIGNED)
		text_printf(out, ", %s = %" PRId32, setting->name, (s32)value);
	else
		text_printf(out, setting->style == HEX ? ", %s = %#" PRIx64 : ", %s = %" PRIu64,
			    setting->name, value);
}

static void add_flags(struct text *out, u64 flags)
{
	const unsigned precision = flags >> ATTR_PRECISE_SHIFT & 3;

	add_bit_names(out, flags_before_precision, flags, ", ", " = 1");
	if (precision)
		text_printf(out, ", precise_ip = %u", precision);
	add_bit_names(out, flags_after_precision, flags >> (ATTR_PRECISE_SHIFT + 2), ", ", " = 1");
}

void text_add_attr(struct text *out, const struct header *header, struct cursor stored)
{
	const struct event_attr attr = event_attr_decode(stored);
	const bool names_pmu = attr.type == EVENT_RAW || attr.type > EVENT_BREAKPOINT;

	text_printf(out, ", type = %" PRIu32, attr.type);
	add_meaning(out,
		    (names_pmu ? pmu_name(header, attr.type) : NULL) ?: WORD(types, attr.type));
	if (attr.size)
		text_printf(out, ", size = %" PRIu32, attr.size);
	add_config(out, header, &attr);
	if (attr.period)
		text_printf(out, ", { sample_period, sample_freq } = %" PRIu64, attr.period);
	add_sample_type(out, attr.sample_type);
	add_set(out, "read_format", read_bits, attr.read_format);
	add_flags(out, attr.flags);
	for (const struct setting *at = settings; at < settings + ARRAY_SIZE(settings); at++)
		add_setting(out, at, number_at(stored, at->offset, at->size));
	add_bit_names(out, aux_actions, number_at(stored, AUX_ACTION_OFFSET, sizeof(u32)), ", ",
		      " = 1");
}
