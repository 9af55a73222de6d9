/* The feature sections of a header, as far as a report acts on them. */
#include "base/escape.h"
#include "session/format/header.h"

#include "base/text.h"

#include <elf.h>

const char *feature_string(struct cursor *section)
{
	struct cursor field = cursor_slice(section, cursor_u32(section));
	const char *string = cursor_string(&field);

	section->failed |= field.failed;
	return string;
}

const char *header_string(const struct header *header, enum feature feature)
{
	struct cursor section = header_feature(header, feature);
	const char *string = feature_string(&section);

	return section.failed ? NULL : string;
}

bool feature_next_build_id(struct cursor *section, struct record *entry)
{
	if (!cursor_left(section))
		return false;

	const u8 *start = cursor_bytes(section, RECORD_HEADER_SIZE);
	if (!start)
		return false;
	*entry = (struct record){ .header = record_header_at(start, section->swap) };
	entry->header.type = RECORD_BUILD_ID;
	entry->body = cursor_slice(section, (u64)entry->header.size - RECORD_HEADER_SIZE);
	section->failed |= !record_is_whole(entry);
	return !section->failed;
}

static void check_build_ids(struct cursor *section)
{
	for (struct record entry; feature_next_build_id(section, &entry);)
		;
}

static u16 elf_machine_of(const char *arch)
{
	static const struct {
		const char *prefix;
		u16 machine;
	} machines[] = {
		{ "x86_64", EM_X86_64 },
		{ "i", EM_386 },
		{ "aarch64", EM_AARCH64 },
		{ "arm64", EM_AARCH64 },
		{ "arm", EM_ARM },
		{ "riscv", EM_RISCV },
		{ "ppc64", EM_PPC64 },
		{ "ppc", EM_PPC },
		{ "s390", EM_S390 },
		{ "mips", EM_MIPS },
		{ "loongarch", EM_LOONGARCH },
		{ "sparc", EM_SPARCV9 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++)
		if (string_starts_with(arch, machines[i].prefix))
			return machines[i].machine;
	return EM_NONE;
}

struct description {
	struct cursor attr, ids;
	const char *name;
};

static struct description take_description(struct cursor *section, u32 attr_size)
{
	struct description description = { .attr = cursor_slice(section, attr_size) };
	const u64 id_count = cursor_u32(section);

	description.name = feature_string(section);
	description.ids = cursor_slice(section, id_count * sizeof(u64));
	return description;
}

/* The event that has the first of these ids, or NULL. */
static struct event *owner_of(const struct event_list *events, struct cursor ids)
{
	const u64 id = cursor_u64(&ids);
	const u64 *index = id ? int_map_find(&events->index_by_id, id) : NULL;

	return index ? events->all.items[*index] : NULL;
}

/* The descriptions are in the order of the attributes, unless some of those were lost. */
static void read_event_names(struct header *header, struct cursor *section)
{
	const struct event_list *events = &header->events;
	const u32 count = cursor_u32(section);
	const u32 attr_size = cursor_u32(section);

	for (u32 i = 0; i < count && !section->failed; i++) {
		const struct description description = take_description(section, attr_size);
		struct event *event =
			header->has_recovered_events ? owner_of(events, description.ids) : NULL;

		if (*description.name && (event || i < events->all.count))
			event_rename(event ?: events->all.items[i], description.name);
	}
}

void header_recover_events(struct header *header, struct cursor section)
{
	struct event_list *events = &header->events;
	const u32 count = cursor_u32(&section);
	const u32 attr_size = cursor_u32(&section);

	for (u32 i = 0; i < count && events->all.count < count; i++) {
		const struct description description = take_description(&section, attr_size);

		if (section.failed)
			return;

		/* Without ids, it cannot be told from the events that are known. */
		const bool is_new = cursor_left(&description.ids)
					    ? !owner_of(events, description.ids)
					    : !events->all.count;
		struct event *event = is_new ? event_list_add(events, description.attr) : NULL;
		if (event)
			event_list_add_ids(events, event, description.ids);
		header->has_recovered_events |= event != NULL;
	}
}

static void read_sockets(struct header *header, struct cursor *section)
{
	for (unsigned list = 0; list < 2; list++)
		for_each_listed(section)
			feature_string(section);

	/* Old recorders stop after the two lists of siblings. */
	for (u32 cpu = 0; cpu < header->cpus_available && cursor_left(section) >= 8; cpu++) {
		cursor_u32(section); /* core */
		vector_push(&header->cpu_sockets, cursor_u32(section));
	}
}

static void read_capabilities(struct header *header, struct cursor *section)
{
	for_each_listed(section) {
		const char *name = feature_string(section);
		const char *value = feature_string(section);

		if (string_equal(name, "branches"))
			header->lbr_ring_size = strtoul(value, NULL, 10);
	}
}

static void make_group(struct event *const *members, u32 count, const char *name)
{
	bool has_branch_counters = false;

	for (u32 i = 0; i < count; i++)
		has_branch_counters |= members[i]->has_branch_counters;
	for (u32 i = 0; i < count; i++) {
		members[i]->leader = members[0];
		members[i]->has_branch_counters = has_branch_counters;
	}
	members[0]->group_size = count;
	members[0]->group_name =
		escaped_copy(string_equal(name, "{anon_group}") ? "anon group" : name);
}

static void read_groups(struct header *header, struct cursor *section)
{
	u64 first_free = 0;

	for (u32 left = cursor_u32(section); left; left--) {
		const char *name = feature_string(section);
		const u32 leader = cursor_u32(section);
		const u32 count = cursor_u32(section);

		section->failed |= !count || leader < first_free ||
				   (u64)leader + count > header->events.all.count;
		if (section->failed)
			return;
		make_group(header->events.all.items + leader, count, name);
		first_free = (u64)leader + count;
	}
}

/* The list starts with the first-level caches. It may be empty. */
static u32 first_line_size(struct cursor section)
{
	/* The version, the count, and the first one's level. */
	cursor_array(&section, 3, sizeof(u32));
	return cursor_u32(&section);
}

static void read_feature(struct header *header, enum feature feature, struct cursor *section)
{
	switch (feature) {
	case FEATURE_TRACING_DATA:
		tracing_data_read(&header->tracing, section);
		vector_for_each(event, &header->events.all)
			header_name_tracepoint(header, *event);
		break;
	case FEATURE_BUILD_ID:
		check_build_ids(section);
		break;
	case FEATURE_HOSTNAME:
		header->hostname = feature_string(section);
		break;
	case FEATURE_OSRELEASE:
		header->release = feature_string(section);
		break;
	case FEATURE_ARCH:
		header->arch = feature_string(section);
		header->elf_machine = header->elf_machine ?: elf_machine_of(header->arch);
		break;
	case FEATURE_E_MACHINE:
		header->elf_machine = (u16)cursor_u32(section) ?: header->elf_machine;
		break;
	case FEATURE_NRCPUS:
		header->cpus_available = cursor_u32(section);
		header->cpus_online = cursor_u32(section);
		break;
	case FEATURE_EVENT_DESC:
		read_event_names(header, section);
		break;
	case FEATURE_CPU_TOPOLOGY:
		read_sockets(header, section);
		break;
	case FEATURE_GROUP_DESC:
		read_groups(header, section);
		break;
	case FEATURE_CPU_PMU_CAPS:
		read_capabilities(header, section);
		break;
	case FEATURE_CACHE:
		header->cache_line_size = first_line_size(*section);
		break;
	case FEATURE_SAMPLE_TIME:
		header->first_sample_time = cursor_u64(section);
		header->last_sample_time = cursor_u64(section);
		break;
	default:
		break;
	}
}

bool header_add_feature(struct header *header, u64 feature, struct cursor section)
{
	const size_t size = cursor_left(&section);

	/* Others point into a section's bytes, so the first one stays. */
	if (feature >= FEATURE_END || header->features[feature].present)
		return true;
	header->features[feature].present = true;
	if (!size)
		return true;

	memcpy(vector_extend(&header->features[feature].bytes, size), section.at, size);
	struct cursor copy = header_feature(header, feature);
	read_feature(header, feature, &copy);
	return !copy.failed;
}
