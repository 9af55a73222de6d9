#include "session/format/event.h"

#include "base/text.h"

static const char *name_at(const char *const *names, size_t count, u64 index, const char *otherwise)
{
	return index < count ? names[index] : otherwise;
}

static void add_hardware(struct text *name, u64 config)
{
	static const char *const names[] = {
		"cycles",
		"instructions",
		"cache-references",
		"cache-misses",
		"branches",
		"branch-misses",
		"bus-cycles",
		"stalled-cycles-frontend",
		"stalled-cycles-backend",
		"ref-cycles",
	};
	const char *counter = name_at(names, ARRAY_SIZE(names), (u32)config, "unknown-hardware");
	const bool names_pmu = config >> 32;

	text_printf(name, names_pmu ? "cpu/%s/" : "%s", counter);
}

static void add_software(struct text *name, u64 config)
{
	static const char *const names[] = {
		"cpu-clock",	    "task-clock",   "page-faults",  "context-switches",
		"cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
		"emulation-faults", "dummy",
	};

	text_add(name, name_at(names, ARRAY_SIZE(names), config, "unknown-software"));
}

static void add_cache(struct text *name, u64 config)
{
	enum {
		LOAD = 1,
		STORE = 2,
		PREFETCH = 4,
		ANY = 7
	};
	static const struct {
		const char *name;
		u8 operations;
	} caches[] = {
		{ "L1-dcache", ANY }, { "L1-icache", LOAD | PREFETCH },
		{ "LLC", ANY },	      { "dTLB", ANY },
		{ "iTLB", LOAD },     { "branch", LOAD },
		{ "node", ANY },
	};
	static const char *const outcomes[][2] = {
		{ "loads", "load-misses" },
		{ "stores", "store-misses" },
		{ "prefetches", "prefetch-misses" },
	};
	const u8 cache = config, operation = config >> 8, result = config >> 16;

	if (cache >= ARRAY_SIZE(caches))
		text_add(name, "unknown-ext-hardware-cache-type");
	else if (operation >= ARRAY_SIZE(outcomes))
		text_add(name, "unknown-ext-hardware-cache-op");
	else if (result >= ARRAY_SIZE(outcomes[0]))
		text_add(name, "unknown-ext-hardware-cache-result");
	else if (!(caches[cache].operations & BIT(operation)))
		text_add(name, "invalid-cache");
	else
		text_printf(name, "%s-%s", caches[cache].name, outcomes[operation][result]);
}

static void add_breakpoint(struct text *name, const struct event_attr *attr)
{
	text_printf(name, "mem:0x%" PRIx64 ":", attr->breakpoint_address);
	for (unsigned bit = 0; bit < 3; bit++)
		if (attr->breakpoint_type & BIT(bit))
			text_add_char(name, "rwx"[bit]);
}

/* If any of these is excluded, the letters of the others say what is left. */
static void add_included(struct text *name, u64 flags, const char *letters, const u64 *exclusions)
{
	u64 excluded = 0;

	for (size_t i = 0; letters[i]; i++)
		excluded |= flags & exclusions[i];
	for (size_t i = 0; excluded && letters[i]; i++)
		if (!(flags & exclusions[i]))
			text_add_char(name, letters[i]);
}

static void add_modifiers(struct text *name, u64 flags)
{
	static const u64 levels[] = { ATTR_EXCLUDE_KERNEL, ATTR_EXCLUDE_USER,
				      ATTR_EXCLUDE_HYPERVISOR };
	static const u64 machines[] = { ATTR_EXCLUDE_HOST, ATTR_EXCLUDE_GUEST };

	text_add_char(name, ':');
	add_included(name, flags, "kuh", levels);
	text_repeat(name, 'p', (ptrdiff_t)(flags >> ATTR_PRECISE_SHIFT & 3));
	add_included(name, flags, "HG", machines);
	if (vector_last(name) == ':')
		name->count--;
}

char *event_name_from_attr(const struct event_attr *attr)
{
	CLEANUP(text_deinit) struct text name = { 0 };

	switch (attr->type) {
	case EVENT_HARDWARE:
		add_hardware(&name, attr->config);
		break;
	case EVENT_SOFTWARE:
		add_software(&name, attr->config);
		break;
	case EVENT_CACHE:
		add_cache(&name, attr->config);
		break;
	case EVENT_RAW:
		text_printf(&name, "raw 0x%" PRIx64, attr->config);
		break;
	case EVENT_BREAKPOINT:
		add_breakpoint(&name, attr);
		break;
	case EVENT_TRACEPOINT:
		return xasprintf("unknown tracepoint id=%#" PRIx64, attr->config);
	default:
		return xasprintf("unknown event PMU=%" PRIu32 " config=%#" PRIx64, attr->type,
				 attr->config);
	}
	add_modifiers(&name, attr->flags);
	return xstrdup(text_string(&name));
}
