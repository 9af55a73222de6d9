#include "output/script/script_fields.h"

#include <linux/perf_event.h>

#define HEAD_FIELDS                                                                                \
	(BIT(SCRIPT_COMM) | BIT(SCRIPT_TID) | BIT(SCRIPT_CPU) | BIT(SCRIPT_TIME) |                 \
	 BIT(SCRIPT_EVENT))
#define CODE_FIELDS (BIT(SCRIPT_IP) | BIT(SCRIPT_SYM) | BIT(SCRIPT_SYMOFF) | BIT(SCRIPT_DSO))
#define MEMORY_FIELDS                                                                              \
	(BIT(SCRIPT_ADDR) | BIT(SCRIPT_DATA_SRC) | BIT(SCRIPT_WEIGHT) | BIT(SCRIPT_INS_LAT) |      \
	 BIT(SCRIPT_RETIRE_LAT) | BIT(SCRIPT_PHYS_ADDR) | BIT(SCRIPT_DATA_PAGE_SIZE) |             \
	 BIT(SCRIPT_CODE_PAGE_SIZE))
#define ADDRESS_FIELDS                                                                             \
	(BIT(SCRIPT_IP) | BIT(SCRIPT_ADDR) | BIT(SCRIPT_BRSTACK) | BIT(SCRIPT_BRSTACKSYM))

static const struct {
	const char *name;
	u64 recorded_as;    /* any of these sample fields; 0 if it needs none */
	const char *remedy; /* what to record with */
	u32 describes;	    /* it is only printed along with one of these fields */
} descriptions[SCRIPT_FIELD_COUNT] = {
	[SCRIPT_COMM] = { "comm" },
	[SCRIPT_PID] = { "pid", SAMPLE_TID, "perf record" },
	[SCRIPT_TID] = { "tid", SAMPLE_TID, "perf record" },
	[SCRIPT_CPU] = { "cpu", SAMPLE_CPU, "--sample-cpu" },
	[SCRIPT_MISC] = { "misc" },
	[SCRIPT_TIME] = { "time", SAMPLE_TIME, "-T" },
	[SCRIPT_PERIOD] = { "period" },
	[SCRIPT_EVENT] = { "event" },
	[SCRIPT_TRACE] = { "trace", SAMPLE_RAW },
	[SCRIPT_ADDR] = { "addr", SAMPLE_ADDR, "-d" },
	[SCRIPT_DATA_SRC] = { "data_src", SAMPLE_DATA_SRC, "-d" },
	[SCRIPT_WEIGHT] = { "weight", SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT, "-W" },
	[SCRIPT_INS_LAT] = { "ins_lat", SAMPLE_WEIGHT_STRUCT, "-W" },
	[SCRIPT_RETIRE_LAT] = { "retire_lat", SAMPLE_WEIGHT_STRUCT, "-W" },
	[SCRIPT_CGROUP] = { "cgroup", SAMPLE_CGROUP, "--all-cgroups" },
	[SCRIPT_IP] = { "ip", SAMPLE_IP, "perf record" },
	[SCRIPT_SYM] = { "sym", .describes = ADDRESS_FIELDS },
	[SCRIPT_SYMOFF] = { "symoff", .describes = BIT(SCRIPT_SYM) },
	[SCRIPT_DSO] = { "dso", .describes = ADDRESS_FIELDS },
	[SCRIPT_DSOFF] = { "dsoff", .describes = ADDRESS_FIELDS },
	[SCRIPT_SRCLINE] = { "srcline", .describes = BIT(SCRIPT_IP) },
	[SCRIPT_IREGS] = { "iregs", SAMPLE_REGS_INTR, "-I" },
	[SCRIPT_UREGS] = { "uregs", SAMPLE_REGS_USER, "--user-regs" },
	[SCRIPT_BRSTACK] = { "brstack", SAMPLE_BRANCH_STACK, "-b" },
	[SCRIPT_BRSTACKSYM] = { "brstacksym", SAMPLE_BRANCH_STACK, "-b" },
	[SCRIPT_PHYS_ADDR] = { "phys_addr", SAMPLE_PHYS_ADDR, "--phys-data" },
	[SCRIPT_DATA_PAGE_SIZE] = { "data_page_size", SAMPLE_DATA_PAGE_SIZE, "--data-page-size" },
	[SCRIPT_CODE_PAGE_SIZE] = { "code_page_size", SAMPLE_CODE_PAGE_SIZE, "--code-page-size" },
};

static struct error *field_named(const char *name, u32 *bit)
{
	CLEANUP(text_deinit) struct text known = { 0 };

	for (unsigned field = 0; field < SCRIPT_FIELD_COUNT; field++) {
		*bit = BIT(field);
		if (string_equal(name, descriptions[field].name))
			return NULL;
		text_printf(&known, "%s%s", field ? ", " : "", descriptions[field].name);
	}
	return error_new("the field '%s' is not supported; there are %s", name,
			 text_string(&known));
}

static struct error *apply_list(struct field_choice *choice, const char *list)
{
	AUTO_FREE char *copy = xstrdup(list);
	const bool changes = *list == '+' || *list == '-';
	char *rest;

	if (!changes)
		*choice = (struct field_choice){ .replaces_default = true };
	for (char *word = strtok_r(copy, ",", &rest); word; word = strtok_r(NULL, ",", &rest)) {
		u32 bit;

		if (changes != (*word == '+' || *word == '-'))
			return error_new("either every field has a + or a -, or none has");
		TRY(field_named(word + changes, &bit));
		choice->added = *word == '-' ? choice->added & ~bit : choice->added | bit;
		choice->removed = *word == '-' ? choice->removed | bit : choice->removed & ~bit;
	}
	return NULL;
}

struct error *script_fields_parse(struct script_fields *fields, const char *text)
{
	static const char *const prefixes[] = {
		[CLASS_HARDWARE] = "hw:",      [CLASS_SOFTWARE] = "sw:",
		[CLASS_TRACEPOINT] = "trace:", [CLASS_RAW] = "raw:",
		[CLASS_BREAKPOINT] = "break:",
	};

	for (size_t class = 0; class < ARRAY_SIZE(prefixes); class ++)
		if (string_starts_with(text, prefixes[class]))
			return apply_list(&fields->by_class[class], text + strlen(prefixes[class]));
	if (strchr(text, ':'))
		return error_new("'%s' starts with none of hw:, sw:, trace:, raw: and break:",
				 text);
	if (!text[strspn(text, ",")])
		return error_new("it names no field");
	for (size_t class = 0; class < CLASS_COUNT; class ++)
		TRY(apply_list(&fields->by_class[class], text));
	return NULL;
}

static enum event_class class_of(const struct event *event)
{
	switch (event->attr.type) {
	case PERF_TYPE_HARDWARE:
		return CLASS_HARDWARE;
	case PERF_TYPE_SOFTWARE:
		return CLASS_SOFTWARE;
	case PERF_TYPE_TRACEPOINT:
		return CLASS_TRACEPOINT;
	case PERF_TYPE_RAW:
		return CLASS_RAW;
	case PERF_TYPE_BREAKPOINT:
		return CLASS_BREAKPOINT;
	default:
		return CLASS_OTHER;
	}
}

static bool has_stacks(const struct script_fields *fields, const struct event *event)
{
	return !fields->hides_stacks && event_has_fields(event, SAMPLE_CALLCHAIN);
}

static u32 default_fields(const struct script_fields *fields, const struct event *event)
{
	if (class_of(event) == CLASS_TRACEPOINT)
		return HEAD_FIELDS | BIT(SCRIPT_TRACE) |
		       (has_stacks(fields, event) ? CODE_FIELDS : 0);
	return HEAD_FIELDS | BIT(SCRIPT_PERIOD) | CODE_FIELDS |
	       (class_of(event) == CLASS_RAW ? MEMORY_FIELDS : 0);
}

u32 script_fields_of(const struct script_fields *fields, const struct event *event)
{
	const struct field_choice *choice = &fields->by_class[class_of(event)];
	u32 chosen =
		((choice->replaces_default ? 0 : default_fields(fields, event)) | choice->added) &
		~choice->removed;

	for (unsigned field = 0; field < SCRIPT_FIELD_COUNT; field++)
		if (descriptions[field].recorded_as &&
		    !(descriptions[field].recorded_as & event->attr.sample_type))
			chosen &= ~BIT(field);
	for (unsigned field = 0; field < SCRIPT_FIELD_COUNT; field++)
		if (descriptions[field].describes && !(descriptions[field].describes & chosen))
			chosen &= ~BIT(field);
	if (class_of(event) != CLASS_TRACEPOINT)
		chosen &= ~BIT(SCRIPT_TRACE);
	return chosen & BIT(SCRIPT_DSOFF) ? chosen | BIT(SCRIPT_DSO) : chosen;
}

bool script_shows_stacks(const struct script_fields *fields, const struct event *event)
{
	return has_stacks(fields, event) && script_fields_of(fields, event) & BIT(SCRIPT_IP);
}

struct error *script_fields_check(const struct script_fields *fields,
				  const struct event_list *events)
{
	u32 named = 0, printed = 0;

	vector_for_each(event, &events->all) {
		named |= fields->by_class[class_of(*event)].added;
		printed |= script_fields_of(fields, *event);
	}
	/* Consumers ask for the text of tracepoints whatever was recorded. */
	named &= ~printed & ~BIT(SCRIPT_TRACE);
	if (!named)
		return NULL;

	const typeof(*descriptions) *field = &descriptions[__builtin_ctz(named)];
	if (field->describes)
		return error_new("--fields: '%s' is printed only along with '%s'", field->name,
				 field->describes == BIT(SCRIPT_SYM) ? "sym" : "ip");
	return error_new("--fields: the recording has no '%s'; record with %s", field->name,
			 field->remedy);
}
