/* Events and feature sections. */
#include "recording.h"

static const struct named_value event_types[] = {
	{ "hardware", 0 }, { "software", 1 },	{ "tracepoint", 2 }, { "cache", 3 },
	{ "raw", 4 },	   { "breakpoint", 5 }, { NULL, 0 },
};

static const struct named_value sample_fields[] = {
	{ "ip", PERF_SAMPLE_IP },
	{ "tid", PERF_SAMPLE_TID },
	{ "time", PERF_SAMPLE_TIME },
	{ "addr", PERF_SAMPLE_ADDR },
	{ "read", PERF_SAMPLE_READ },
	{ "chain", PERF_SAMPLE_CALLCHAIN },
	{ "id", PERF_SAMPLE_ID },
	{ "cpu", PERF_SAMPLE_CPU },
	{ "period", PERF_SAMPLE_PERIOD },
	{ "stream_id", PERF_SAMPLE_STREAM_ID },
	{ "raw", PERF_SAMPLE_RAW },
	{ "branches", PERF_SAMPLE_BRANCH_STACK },
	{ "regs", PERF_SAMPLE_REGS_USER },
	{ "stack", PERF_SAMPLE_STACK_USER },
	{ "weight", PERF_SAMPLE_WEIGHT },
	{ "data_src", PERF_SAMPLE_DATA_SRC },
	{ "identifier", PERF_SAMPLE_IDENTIFIER },
	{ "transaction", PERF_SAMPLE_TRANSACTION },
	{ "intr_regs", PERF_SAMPLE_REGS_INTR },
	{ "phys_addr", PERF_SAMPLE_PHYS_ADDR },
	{ "aux", PERF_SAMPLE_AUX },
	{ "cgroup", PERF_SAMPLE_CGROUP },
	{ "data_page_size", PERF_SAMPLE_DATA_PAGE_SIZE },
	{ "code_page_size", PERF_SAMPLE_CODE_PAGE_SIZE },
	{ "weight_struct", PERF_SAMPLE_WEIGHT_STRUCT },
	{ NULL, 0 },
};

#define DEFAULT_FIELDS                                                                             \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |            \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD)

static const struct named_value attr_flags[] = {
	{ "inherit", BIT(1) },
	{ "exclude_user", BIT(4) },
	{ "exclude_kernel", BIT(5) },
	{ "exclude_hv", BIT(6) },
	{ "freq", BIT(10) },
	{ "precise1", BIT(15) },
	{ "precise2", BIT(16) },
	{ "sample_id_all", ATTR_SAMPLE_ID_ALL },
	{ "exclude_host", BIT(19) },
	{ "exclude_guest", BIT(20) },
	{ "exclude_callchain_kernel", BIT(21) },
	{ "exclude_callchain_user", BIT(22) },
	{ "context_switch", BIT(26) },
	{ "write_backward", BIT(27) },
	{ "defer_callchain", BIT(38) },
	{ NULL, 0 },
};

static const struct named_value read_formats[] = {
	{ "enabled", PERF_FORMAT_TOTAL_TIME_ENABLED },
	{ "running", PERF_FORMAT_TOTAL_TIME_RUNNING },
	{ "id", PERF_FORMAT_ID },
	{ "group", PERF_FORMAT_GROUP },
	{ "lost", READ_LOST },
	{ NULL, 0 },
};

static const struct named_value branch_types[] = {
	{ "user", PERF_SAMPLE_BRANCH_USER },
	{ "kernel", PERF_SAMPLE_BRANCH_KERNEL },
	{ "any", PERF_SAMPLE_BRANCH_ANY },
	{ "call_stack", PERF_SAMPLE_BRANCH_CALL_STACK },
	{ "hw_index", BRANCH_HW_INDEX },
	{ "counters", BRANCH_COUNTERS },
	{ NULL, 0 },
};

struct bytes *feature_bytes(struct recording *recording, enum feature feature)
{
	struct section *section = &recording->features[feature];
	section->present = true;
	section->bytes.big_endian = recording->big_endian;
	return &section->bytes;
}

/* A big-endian compiler allocates bit fields from the top of each byte. */
static void put_attr_flags(struct bytes *out, u64 flags)
{
	for (unsigned first = 0; first < 64; first += 8) {
		u64 byte = 0;
		for (unsigned bit = 0; bit < 8; bit++)
			byte |= (flags >> (first + bit) & 1) << (out->big_endian ? 7 - bit : bit);
		put_u8(out, byte);
	}
}

static void put_attr(struct event *event, struct line *line)
{
	struct bytes *out = &event->attr;
	const size_t size = line_number(line, "attr_size", 128);
	put_u32(out, line_choice(line, "type", event_types, PERF_TYPE_SOFTWARE));
	put_u32(out, line_number(line, "stated_size", size));
	put_u64(out, line_number(line, "config", 0));
	put_u64(out, line_number(line, "period", 1));
	put_u64(out, event->fields);
	put_u64(out, event->read_format);
	put_attr_flags(out, event->flags);
	put_u32(out, 0);
	put_u32(out, line_number(line, "bp_type", 0));
	put_u64(out, line_number(line, "bp_addr", 0));
	put_u64(out, 0);
	put_u64(out, event->branch_type);
	put_u64(out, event->user_registers);
	put_u32(out, line_number(line, "stack_size", event->user_registers ? 8192 : 0));
	put_u32(out, line_number(line, "clockid", 0));
	put_u64(out, event->interrupt_registers);
	text_repeat(&out->text, '\0', (ptrdiff_t)(size - out->text.count));
	out->text.count = size;
}

static void describe_event(struct recording *recording, struct line *line, const char *name)
{
	const struct event *event = &vector_last(&recording->events);
	struct bytes *out = feature_bytes(recording, FEATURE_EVENT_DESC);
	if (recording->events.count == 1) {
		put_u32(out, 0);
		put_u32(out, event->attr.text.count);
	} else if (!out->text.count) {
		line_fail(line, "name every event or none");
	}
	set_integer(out, 0, recording->events.count, 4);
	put_bytes(out, &event->attr);
	put_u32(out, event->ids.text.count / 8);
	put_counted_string(out, line, name);
	put_bytes(out, &event->ids);
}

void run_event(struct recording *recording, struct line *line)
{
	struct event event = {
		.attr = new_bytes(recording),
		.ids = new_bytes(recording),
		.first_id = recording->events.count + 1,
		.fields = line_bits(line, "fields", sample_fields, DEFAULT_FIELDS),
		.flags = line_bits(line, "flags", attr_flags, ATTR_SAMPLE_ID_ALL),
		.read_format = line_bits(line, "read_format", read_formats, 0),
		.branch_type = line_bits(line, "branch_type", branch_types, 0),
		.user_registers = line_number(line, "regs_mask", 0),
		.interrupt_registers = line_number(line, "intr_mask", 0),
	};
	put_attr(&event, line);

	const char *ids = line_value(line, "ids");
	if (ids) {
		CLEANUP(list_deinit) struct list list = list_split(ids, ",");
		event.first_id = list_number(line, &list, 0);
		put_items(&event.ids, line, ids);
	} else {
		put_u64(&event.ids, event.first_id);
	}
	vector_push(&recording->events, event);

	const char *name = line_value(line, "name");
	if (name)
		describe_event(recording, line, name);
	else if (recording->features[FEATURE_EVENT_DESC].present)
		line_fail(line, "name every event or none");
}

const struct event *event_of(struct recording *recording, struct line *line)
{
	const u64 index = line_number(line, "event", 0);
	if (index >= recording->events.count)
		line_fail(line, "there is no event %" PRIu64, index);
	return &recording->events.items[index];
}

void run_group(struct recording *recording, struct line *line)
{
	struct bytes *out = feature_bytes(recording, FEATURE_GROUP_DESC);
	if (!out->text.count)
		put_u32(out, 0);
	const char *name = line_value(line, "name");
	put_counted_string(out, line, name ? name : "\\x7banon_group}");
	put_u32(out, line_number(line, "leader", 0));
	put_u32(out, line_number(line, "members", recording->events.count));
	set_integer(out, 0, ++recording->group_count, 4);
}

static struct bytes *emptied_feature(struct recording *recording, enum feature feature)
{
	struct bytes *out = feature_bytes(recording, feature);
	out->text.count = 0;
	return out;
}

static void set_cpu_count(struct recording *recording, u32 count)
{
	struct bytes *out = emptied_feature(recording, FEATURE_NRCPUS);
	put_u32(out, count);
	put_u32(out, count);
}

static void put_strings(struct bytes *out, struct line *line, const char *strings)
{
	CLEANUP(list_deinit) struct list list = list_split(strings, ",");
	put_u32(out, list.parts.count);
	vector_for_each(string, &list.parts)
		put_counted_string(out, line, *string);
}

static void set_topology(struct recording *recording, struct line *line, const char *sockets)
{
	CLEANUP(list_deinit) struct list list = list_split(sockets, ",");
	set_cpu_count(recording, list.parts.count);
	struct bytes *out = emptied_feature(recording, FEATURE_CPU_TOPOLOGY);
	put_strings(out, line, "0");
	put_strings(out, line, "0");
	for (size_t cpu = 0; cpu < list.parts.count; cpu++) {
		put_u32(out, cpu);
		put_u32(out, list_number(line, &list, cpu));
	}
}

void run_header(struct recording *recording, struct line *line)
{
	static const struct named_value strings[] = {
		{ "hostname", FEATURE_HOSTNAME }, { "osrelease", FEATURE_OSRELEASE },
		{ "version", FEATURE_VERSION },	  { "arch", FEATURE_ARCH },
		{ "cpudesc", FEATURE_CPUDESC },	  { "cpuid", FEATURE_CPUID },
	};
	const char *value;
	for (size_t i = 0; i < ARRAY_SIZE(strings); i++)
		if ((value = line_value(line, strings[i].name)))
			put_counted_string(emptied_feature(recording, strings[i].value), line,
					   value);
	if ((value = line_value(line, "cpus")))
		set_cpu_count(recording, line_evaluate(line, value));
	if ((value = line_value(line, "sockets")))
		set_topology(recording, line, value);
	if ((value = line_value(line, "cmdline")))
		put_strings(emptied_feature(recording, FEATURE_CMDLINE), line, value);
	if ((value = line_value(line, "sample_time")))
		put_items(emptied_feature(recording, FEATURE_SAMPLE_TIME), line, value);
	if (line_value(line, "branch_stack"))
		feature_bytes(recording, FEATURE_BRANCH_STACK);
}

void add_default_features(struct recording *recording, struct line *line)
{
	if (!recording->features[FEATURE_HOSTNAME].present)
		put_counted_string(feature_bytes(recording, FEATURE_HOSTNAME), line, "test");
	if (!recording->features[FEATURE_ARCH].present)
		put_counted_string(feature_bytes(recording, FEATURE_ARCH), line, "x86_64");
	if (!recording->features[FEATURE_NRCPUS].present)
		set_cpu_count(recording, 8);
}

static enum feature feature_of(struct line *line)
{
	const u64 bit = line_number(line, "bit", FEATURE_COUNT);
	if (bit >= FEATURE_COUNT)
		line_fail(line, "'%s' needs a bit below %d", line->command, FEATURE_COUNT);
	return bit;
}

void run_feature(struct recording *recording, struct line *line)
{
	put_items(emptied_feature(recording, feature_of(line)), line, line_value(line, "body"));
}

void run_omit(struct recording *recording, struct line *line)
{
	recording->features[feature_of(line)].omitted = true;
}

void run_build_id(struct recording *recording, struct line *line)
{
	const u16 length_is_valid = BIT(15);
	const u16 misc = cpu_mode_of(line) | length_is_valid;
	const char *digits = line_value(line, "build_id");

	CLEANUP(bytes_deinit) struct bytes body = new_bytes(recording);
	put_u32(&body, line_number(line, "machine", -1));
	const size_t length = put_hex(&body, line, digits ? digits : "");
	text_repeat(&body.text, '\0', 20 - (ptrdiff_t)length);
	put_u8(&body, length);
	put_padding(&body, 0, 4);
	put_name(&body, line, line_value(line, "name"));

	if (line_value(line, "in_stream") || recording->layout == LAYOUT_PIPE) {
		put_padding(&body, 0, 8);
		add_record(recording, line, RECORD_BUILD_ID, misc, &body);
		return;
	}
	struct bytes *out = feature_bytes(recording, FEATURE_BUILD_ID);
	put_record_header(out, 0, misc, body.text.count);
	put_bytes(out, &body);
}
