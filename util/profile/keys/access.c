/* The keys and fields that say how a memory access went: the parts of perf_mem_data_src. */
#include "profile/keys/field.h"
#include "profile/keys/key.h"

#define CLASS_WIDTH 7
#define BITS(source, low, count) ((u32)((source) >> (low)) & ((1u << (count)) - 1))

#define OPERATION(source) BITS(source, 0, 5)
#define LEVEL_FLAGS(source) BITS(source, 5, 14)
#define SNOOP(source) BITS(source, 19, 5)
#define LOCK(source) BITS(source, 24, 2)
#define TLB(source) BITS(source, 26, 7)
#define LEVEL(source) BITS(source, 33, 4)
#define REMOTE(source) BITS(source, 37, 1)
#define FURTHER_SNOOP(source) BITS(source, 38, 2)
#define BLOCKED(source) BITS(source, 40, 3)
#define HOPS(source) BITS(source, 43, 3)

/* The lowest flag of each part. The level and the TLB share the next two as well. */
enum {
	NOT_AVAILABLE = 1,
	HIT = 2,
	MISS = 4
};
enum {
	LOAD = 2,
	STORE = 4,
	PREFETCH = 8,
	EXECUTE = 16
};
enum {
	SNOOP_HIT = 4,
	SNOOP_MISS = 8,
	SNOOP_MODIFIED = 16
};
enum {
	TLB_L1 = 8,
	TLB_L2 = 16
};
enum {
	IS_LOCKED = 2
};
enum {
	BLOCKED_BY_DATA = 2,
	BLOCKED_BY_ADDRESS = 4
};

enum level {
	LEVEL_L1 = 1,
	LEVEL_L2,
	LEVEL_L3,
	LEVEL_L4,
	LEVEL_L2_BUFFER,
	LEVEL_MEMORY_SIDE,
	LEVEL_UNCACHED = 8,
	LEVEL_CXL,
	LEVEL_IO,
	LEVEL_ANY_CACHE,
	LEVEL_L1_BUFFER,
	LEVEL_RAM,
	LEVEL_PERSISTENT,
	LEVEL_NOT_AVAILABLE,
};

static u64 source_of(const struct cell *cell)
{
	return cell_facet(cell, FACET_DATA_SOURCE);
}

#define PART_OF_SOURCE                                                                             \
	.unit = UNIT_ACCESS, .needs.facets.exact = BIT(FACET_DATA_SOURCE), .narrow = true,         \
	.sorts_by = SORTS_BY_NUMBER, .order = cell_order_ascending

/* `names` has one for each bit. */
static void add_alternatives(struct text *out, u32 flags, const char *const *names)
{
	if (!flags)
		text_add(out, "N/A");
	for (; flags; flags &= flags - 1) {
		text_add(out, names[__builtin_ctz(flags)]);
		if (flags & (flags - 1))
			text_add(out, " or ");
	}
}

/* Newer kernels number the level, which then counts for more than the flags. */
static bool has_level(u64 source)
{
	return LEVEL(source) && LEVEL(source) != LEVEL_NOT_AVAILABLE;
}

static struct identity identify_mem(const struct cell *cell)
{
	const u64 source = source_of(cell);
	const u32 level = HOPS(source) << 5 | REMOTE(source) << 4 | LEVEL(source);

	return (struct identity){ .id = LEVEL_FLAGS(source) << 8 |
					(has_level(source) ? level : 0) };
}

static void add_level(struct text *out, u64 source)
{
	static const char *const distances[8] = { NULL, "core, same node ", "node, same socket ",
						  "socket, same board ", "board " };
	static const char *const levels[] = {
		NULL,
		"L1",
		"L2",
		"L3",
		"L4",
		"L2 MHB",
		"Memory-side Cache",
		"Unknown level 7",
		"Uncached",
		"CXL",
		"I/O",
		"Any cache",
		"LFB/MAB",
		"RAM",
		"PMEM",
	};

	if (REMOTE(source))
		text_add(out, "Remote ");
	text_add(out, distances[HOPS(source)] ?: "");
	text_add(out, levels[LEVEL(source)]);
}

static void format_mem(const struct cell *cell, struct text *out)
{
	static const char *const places[] = {
		"L1",
		"LFB/MAB",
		"L2",
		"L3",
		"Local RAM",
		"Remote RAM (1 hop)",
		"Remote RAM (2 hops)",
		"Remote Cache (1 hop)",
		"Remote Cache (2 hops)",
		"I/O",
		"Uncached",
	};
	const u64 source = source_of(cell);
	const u32 flags = LEVEL_FLAGS(source), place_flags = flags >> 3;

	if (has_level(source))
		add_level(out, source);
	else
		add_alternatives(out, place_flags, places);
	if (has_level(source) || place_flags)
		text_add(out, flags & HIT ? " hit" : flags & MISS ? " miss" : "");
}

const struct key key_mem = {
	.name = "mem",
	.title = "Memory access",
	.help = "--mem-mode: the cache or memory that had the data",
	.min_width = 39,
	.identify = identify_mem,
	.format = format_mem,
	PART_OF_SOURCE,
};

static struct identity identify_snoop(const struct cell *cell)
{
	const u64 source = source_of(cell);

	return (struct identity){ .id = FURTHER_SNOOP(source) << 5 | SNOOP(source) };
}

static void format_snoop(const struct cell *cell, struct text *out)
{
	static const char *const outcomes[] = {
		"N/A", "None", "Hit", "Miss", "HitM", "Fwd", "Peer"
	};

	add_alternatives(out, identify_snoop(cell).id, outcomes);
}

const struct key key_snoop = {
	.name = "snoop",
	.title = "Snoop",
	.help = "--mem-mode: what the caches of other cores said",
	.min_width = 12,
	.identify = identify_snoop,
	.format = format_snoop,
	PART_OF_SOURCE,
};

static struct identity identify_tlb(const struct cell *cell)
{
	return (struct identity){ .id = TLB(source_of(cell)) };
}

static void format_tlb(const struct cell *cell, struct text *out)
{
	static const char *const places[] = { "N/A", NULL, NULL, "L1", "L2", "Walker", "Fault" };
	const u32 flags = identify_tlb(cell).id;

	add_alternatives(out, flags & ~(HIT | MISS), places);
	if (flags & HIT)
		text_add(out, " hit");
	if (flags & MISS)
		text_add(out, " miss");
}

const struct key key_tlb = {
	.name = "tlb",
	.title = "TLB access",
	.help = "--mem-mode: where the address was translated",
	.min_width = 22,
	.identify = identify_tlb,
	.format = format_tlb,
	PART_OF_SOURCE,
};

static struct identity identify_locked(const struct cell *cell)
{
	const u32 flags = LOCK(source_of(cell));

	return (struct identity){ .id = flags & NOT_AVAILABLE ? NOT_AVAILABLE : flags };
}

static void format_locked(const struct cell *cell, struct text *out)
{
	const u32 flags = identify_locked(cell).id;

	cell_add_name(cell, out, out->count,
		      flags == NOT_AVAILABLE ? "N/A"
		      : flags == IS_LOCKED   ? "Yes"
					     : "No");
}

const struct key key_locked = {
	.name = "locked",
	.title = "Locked",
	.help = "--mem-mode: whether the access was atomic",
	.identify = identify_locked,
	.format = format_locked,
	PART_OF_SOURCE,
};

static struct identity identify_blocked(const struct cell *cell)
{
	const u32 flags = BLOCKED(source_of(cell));

	return (struct identity){ .id = flags & NOT_AVAILABLE ? 0 : flags };
}

static void format_blocked(const struct cell *cell, struct text *out)
{
	static const char *const causes[] = {
		[0] = " N/A",
		[BLOCKED_BY_DATA] = " Data",
		[BLOCKED_BY_ADDRESS] = " Addr",
		[BLOCKED_BY_DATA | BLOCKED_BY_ADDRESS] = " Data Addr",
	};

	cell_add_name(cell, out, out->count, causes[identify_blocked(cell).id]);
}

const struct key key_blocked = {
	.name = "blocked",
	.title = "Blocked",
	.help = "--mem-mode: why a load waited for an earlier store",
	.min_width = 10,
	.identify = identify_blocked,
	.format = format_blocked,
	PART_OF_SOURCE,
};

/* The index of `value` among the arguments; their number, which is the class "Other", if none. */
#define CLASS_AMONG(value, ...)                                                                    \
	position_of(value, (const u8[]){ __VA_ARGS__ }, sizeof((u8[]){ __VA_ARGS__ }))

static u8 position_of(u32 value, const u8 *values, u8 count)
{
	u8 position = 0;

	while (position < count && values[position] != value)
		position++;
	return position;
}

#define BREAKDOWN(function, ...)                                                                   \
	.style = FIELD_BREAKDOWN, .width = CLASS_WIDTH, .unit = UNIT_ACCESS,                       \
	.needs.exact = BIT(FACET_DATA_SOURCE), .classify = (function),                             \
	.classes = (const char *const[]){ __VA_ARGS__, "Other" },                                  \
	.class_count = sizeof((const char *[]){ __VA_ARGS__, "Other" }) / sizeof(char *)

static u8 classify_operation(u64 source)
{
	const u32 flags = OPERATION(source);

	return CLASS_AMONG(flags & PREFETCH  ? PREFETCH
			   : flags & EXECUTE ? EXECUTE
					     : flags,
			   LOAD, STORE, LOAD | STORE, PREFETCH, EXECUTE);
}

const struct field field_op = {
	.name = "op",
	.title = "Mem Op",
	.help = "--mem-mode: the share of each kind of access",
	BREAKDOWN(classify_operation, "Load", "Store", "Ld+St", "Pfetch", "Exec"),
};

static u8 classify_cache(u64 source)
{
	return CLASS_AMONG(LEVEL(source), LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_L4, LEVEL_L1_BUFFER,
			   LEVEL_L2_BUFFER);
}

const struct field field_cache = {
	.name = "cache",
	.title = "Cache",
	.help = "--mem-mode: the share of each cache",
	BREAKDOWN(classify_cache, "L1", "L2", "L3", "L4", "L1-buf", "L2-buf"),
};

static u8 classify_memory(u64 source)
{
	return CLASS_AMONG(LEVEL(source), LEVEL_RAM, LEVEL_MEMORY_SIDE, LEVEL_UNCACHED, LEVEL_CXL,
			   LEVEL_IO, LEVEL_PERSISTENT);
}

const struct field field_memory = {
	.name = "memory",
	.title = "Memory",
	.help = "--mem-mode: the share of each kind of memory",
	BREAKDOWN(classify_memory, "RAM", "MSC", "Uncach", "CXL", "IO", "PMEM"),
};

static u8 classify_snoop(u64 source)
{
	return CLASS_AMONG(SNOOP(source), SNOOP_HIT, SNOOP_MODIFIED, SNOOP_MISS);
}

const struct field field_snoop = {
	.name = "snoop",
	.title = "Snoop",
	.help = "--mem-mode, with -F: the share of each outcome of snooping",
	BREAKDOWN(classify_snoop, "Hit", "HitM", "Miss"),
};

static u8 classify_tlb(u64 source)
{
	return CLASS_AMONG(TLB(source) & MISS ? MISS : TLB(source), TLB_L1 | HIT, TLB_L2 | HIT,
			   TLB_L1 | TLB_L2 | HIT, MISS);
}

const struct field field_dtlb = {
	.name = "dtlb",
	.title = "D-TLB",
	.help = "--mem-mode: the share of each outcome of translation",
	BREAKDOWN(classify_tlb, "L1-Hit", "L2-Hit", "L?-Hit", "Miss"),
};

void text_add_access(struct text *out, const struct cell *cell)
{
	static const char *const operations[] = { "N/A", "LOAD", "STORE", "PFETCH", "EXEC", "No" };
	static const struct {
		const char *label;
		const struct key *key;
	} parts[] = { { "|LVL ", &key_mem },
		      { "|SNP ", &key_snoop },
		      { "|TLB ", &key_tlb },
		      { "|LCK ", &key_locked },
		      { "|BLK ", &key_blocked } };

	text_add(out, "|OP ");
	text_add(out, operations[__builtin_ctz(OPERATION(source_of(cell)) | EXECUTE << 1)]);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		text_add(out, parts[i].label);
		parts[i].key->format(cell, out);
	}
}
