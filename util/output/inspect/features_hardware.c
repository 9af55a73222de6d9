/* The features that describe the recorded machine. */
#include "output/inspect/features.h"
#include "output/inspect/number_runs.h"

#define FIRST_VERSION_WITH_DOMAIN_NAMES 17

static void add_siblings(struct text *out, const char *label, struct cursor *section)
{
	for_each_listed(section)
		add_feature_string(out, label, section, "\n");
}

/* Each generation of recorders appended a part, so the order differs from that of the text. */
void describe_cpu_topology(struct text *out, const struct header *header, struct cursor *section)
{
	CLEANUP(text_deinit) struct text threads = { 0 };
	struct cursor places = cursor_over(NULL, 0, false);

	add_siblings(out, "# sibling sockets : ", section);
	add_siblings(&threads, "# sibling threads : ", section);
	if (cursor_left(section) >= (u64)header->cpus_available * 2 * sizeof(u32))
		places = cursor_slice(section, (u64)header->cpus_available * 2 * sizeof(u32));

	const size_t before_dies = out->count;
	if (cursor_left(&places) && cursor_left(section) >= sizeof(u32))
		add_siblings(out, "# sibling dies    : ", section);

	const bool has_dies = out->count > before_dies;
	text_append(out, threads.items, threads.count);
	if (!cursor_left(&places))
		text_add(out, "# Core ID and Socket ID information is not available\n");
	for (u32 cpu = 0; cursor_left(&places); cpu++) {
		text_printf(out, "# CPU %" PRIu32 ": Core ID %" PRId32, cpu,
			    (s32)cursor_u32(&places));
		if (has_dies)
			text_printf(out, ", Die ID %" PRId32, (s32)cursor_u32(section));
		text_printf(out, ", Socket ID %" PRId32 "\n", (s32)cursor_u32(&places));
	}
}

void describe_numa_topology(struct text *out, const struct header *header UNUSED,
			    struct cursor *section)
{
	for_each_listed(section) {
		const u32 node = cursor_u32(section);
		const u64 total = cursor_u64(section), unused = cursor_u64(section);

		text_printf(out,
			    "# node%" PRIu32 " meminfo  : total = %" PRIu64 " kB, free = %" PRIu64
			    " kB\n# node%" PRIu32,
			    node, total, unused, node);
		add_feature_string(out, " cpu list : ", section, "\n");
	}
}

void describe_caches(struct text *out, const struct header *header UNUSED, struct cursor *section)
{
	text_add(out, "# CPU cache info:\n");
	cursor_u32(section); /* version */
	for_each_listed(section) {
		text_printf(out, "#  L%" PRIu32 " ", cursor_u32(section));
		cursor_array(section, 3, sizeof(u32)); /* line size, sets and ways */

		const size_t type = out->count;
		add_feature_string(out, "", section, " ");
		text_repeat(out, ' ', (ptrdiff_t)(type + 16 - out->count));

		const size_t size = out->count;
		add_feature_string(out, "", section, "");
		text_align_right(out, size, 8);
		add_feature_string(out, " [", section, "]\n");
	}
}

static u64 count_bits(struct cursor words)
{
	u64 count = 0;

	while (cursor_left(&words))
		count += __builtin_popcountll(cursor_u64(&words));
	return count;
}

void describe_memory_topology(struct text *out, const struct header *header UNUSED,
			      struct cursor *section)
{
	cursor_u64(section); /* version */

	const u64 block_size = cursor_u64(section), count = cursor_u64(section);
	text_printf(out, "# memory nodes (nr %" PRIu64 ", block size 0x%" PRIx64 "):\n", count,
		    block_size);
	for (u64 i = 0; i < count && !section->failed; i++) {
		text_printf(out, "#  %3" PRIu64 " [", cursor_u64(section));
		cursor_u64(section); /* the number of blocks, which the bitmap repeats */

		const u64 words = howmany(cursor_u64(section), 64);
		struct cursor blocks = cursor_slice(section, words * sizeof(u64));
		text_add_byte_size(out, block_size * count_bits(blocks));
		text_add(out, "]: ");
		text_add_bit_runs(out, &blocks, words, sizeof(u64));
		text_add_char(out, '\n');
	}
}

void describe_hybrid_topology(struct text *out, const struct header *header UNUSED,
			      struct cursor *section)
{
	text_add(out, "# hybrid cpu system:\n");
	for_each_listed(section) {
		add_feature_string(out, "# ", section, " cpu list : ");
		add_feature_string(out, "", section, "\n");
	}
}

static void add_domains(struct text *out, struct cursor *section, u32 version)
{
	struct cursor length = *section;

	text_printf(out, "# nr_domains\t: %" PRIu32 "\n", cursor_u32(&length));
	for_each_listed(section) {
		text_printf(out, "# Domain\t\t: %" PRIu32 "\n", cursor_u32(section));
		if (version >= FIRST_VERSION_WITH_DOMAIN_NAMES)
			add_feature_string(out, "# Domain name      : ", section, "\n");
		add_feature_string(out, "# Domain cpu map   : ", section, "\n");
		add_feature_string(out, "# Domain cpu list  : ", section, "\n");
	}
}

void describe_cpu_domains(struct text *out, const struct header *header, struct cursor *section)
{
	const u32 version = cursor_u32(section);

	text_printf(out,
		    "# schedstat version\t: %" PRIu32 "\n# Maximum sched domains\t: %" PRIu32 "\n",
		    version, cursor_u32(section));
	for (u32 i = 0; i < header->cpus_online && !section->failed; i++) {
		text_printf(out, "# cpu\t\t: %" PRIu32 "\n", cursor_u32(section));
		add_domains(out, section, version);
	}
}

void describe_pmu_mappings(struct text *out, const struct header *header UNUSED,
			   struct cursor *section)
{
	const char *separator = "";

	text_add(out, "# pmu mappings: ");
	for_each_listed(section) {
		const u32 type = cursor_u32(section);

		add_feature_string(out, separator, section, " = ");
		text_add_decimal(out, type, 1);
		separator = ", ";
	}
	text_add(out, *separator ? "\n" : "not available\n");
}

static void add_capabilities(struct text *out, struct cursor *section)
{
	const char *separator = "";

	text_add(out, " pmu capabilities: ");
	for_each_listed(section) {
		add_feature_string(out, separator, section, "=");
		add_feature_string(out, "", section, "");
		separator = ", ";
	}
	text_add(out, *separator ? "\n" : "not available\n");
}

void describe_cpu_capabilities(struct text *out, const struct header *header UNUSED,
			       struct cursor *section)
{
	text_add(out, "# cpu");
	add_capabilities(out, section);
}

void describe_pmu_capabilities(struct text *out, const struct header *header UNUSED,
			       struct cursor *section)
{
	for_each_listed(section) {
		CLEANUP(text_deinit) struct text capabilities = { 0 };

		add_capabilities(&capabilities, section);
		add_feature_string(out, "# ", section, text_string(&capabilities));
	}
}
