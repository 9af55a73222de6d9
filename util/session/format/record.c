#include "session/format/record.h"

#include <sys/mman.h>

#define BUILD_ID_FIELD 24
#define KSYMBOL_REMOVED 1

static const struct record_shape {
	const char *name;
	u8 fixed_size; /* of the body */
	bool ends_in_name;
} shapes[RECORD_TYPE_END] = {
	[RECORD_MMAP] = { "MMAP", 32, true },
	[RECORD_LOST] = { "LOST", 16, false },
	[RECORD_COMM] = { "COMM", 8, true },
	[RECORD_EXIT] = { "EXIT", 16, false },
	[RECORD_THROTTLE] = { "THROTTLE", 0, false },
	[RECORD_UNTHROTTLE] = { "UNTHROTTLE", 0, false },
	[RECORD_FORK] = { "FORK", 16, false },
	[RECORD_READ] = { "READ", 16, false },
	[RECORD_SAMPLE] = { "SAMPLE", 0, false },
	[RECORD_MMAP2] = { "MMAP2", 64, true },
	[RECORD_AUX] = { "AUX", 24, false },
	[RECORD_ITRACE_START] = { "ITRACE_START", 8, false },
	[RECORD_LOST_SAMPLES] = { "LOST_SAMPLES", 8, false },
	[RECORD_SWITCH] = { "SWITCH", 0, false },
	[RECORD_SWITCH_CPU_WIDE] = { "SWITCH_CPU_WIDE", 8, false },
	[RECORD_NAMESPACES] = { "NAMESPACES", 16, false },
	[RECORD_KSYMBOL] = { "KSYMBOL", 16, true },
	[RECORD_BPF_EVENT] = { "BPF_EVENT", 16, false },
	[RECORD_CGROUP] = { "CGROUP", 8, true },
	[RECORD_TEXT_POKE] = { "TEXT_POKE", 12, false },
	[RECORD_AUX_OUTPUT_HW_ID] = { "AUX_OUTPUT_HW_ID", 8, false },
	[RECORD_CALLCHAIN_DEFERRED] = { "CALLCHAIN_DEFERRED", 16, false },
	[RECORD_ATTR] = { "ATTR", 64, false },
	[RECORD_EVENT_TYPE] = { "EVENT_TYPE", 8, false },
	[RECORD_TRACING_DATA] = { "TRACING_DATA", 4, false },
	[RECORD_BUILD_ID] = { "BUILD_ID", 28, true },
	[RECORD_FINISHED_ROUND] = { "FINISHED_ROUND", 0, false },
	[RECORD_ID_INDEX] = { "ID_INDEX", 8, false },
	[RECORD_AUXTRACE_INFO] = { "AUXTRACE_INFO", 8, false },
	[RECORD_AUXTRACE] = { "AUXTRACE", 8, false },
	[RECORD_AUXTRACE_ERROR] = { "AUXTRACE_ERROR", 0, false },
	[RECORD_THREAD_MAP] = { "THREAD_MAP", 8, false },
	[RECORD_CPU_MAP] = { "CPU_MAP", 2, false },
	[RECORD_STAT_CONFIG] = { "STAT_CONFIG", 0, false },
	[RECORD_STAT] = { "STAT", 0, false },
	[RECORD_STAT_ROUND] = { "STAT_ROUND", 0, false },
	[RECORD_EVENT_UPDATE] = { "EVENT_UPDATE", 16, false },
	[RECORD_TIME_CONV] = { "TIME_CONV", 24, false },
	[RECORD_FEATURE] = { "FEATURE", 8, false },
	[RECORD_COMPRESSED] = { "COMPRESSED", 0, false },
	[RECORD_FINISHED_INIT] = { "FINISHED_INIT", 0, false },
	[RECORD_COMPRESSED2] = { "COMPRESSED2", 8, false },
	[RECORD_BPF_METADATA] = { "BPF_METADATA", 0, false },
	[RECORD_SCHEDSTAT_CPU] = { "SCHEDSTAT_CPU", 0, false },
	[RECORD_SCHEDSTAT_DOMAIN] = { "SCHEDSTAT_DOMAIN", 0, false },
};

const char *record_type_name(u32 type)
{
	return type < ARRAY_SIZE(shapes) ? shapes[type].name : NULL;
}

static ALWAYS_INLINE struct cursor after_fields(const struct record *record)
{
	struct cursor body = record->body;

	cursor_bytes(&body, shapes[record->header.type].fixed_size);
	if (shapes[record->header.type].ends_in_name)
		cursor_string(&body);
	return body;
}

bool record_is_whole(const struct record *record)
{
	return !record_type_name(record->header.type) || !after_fields(record).failed;
}

size_t record_fields_size(const struct record *record)
{
	const u32 type = record->header.type;
	struct cursor body = record->body;

	if (type == RECORD_COMPRESSED2) {
		cursor_bytes(&body, cursor_u64(&body));
	} else if (type == RECORD_COMPRESSED) {
		body.at = body.end;
	} else if (record_type_name(type)) {
		body = after_fields(record);
		if (record->event && type < RECORD_ATTR)
			cursor_bytes(&body, record->event->trailer.size);
	}
	return body.at - record->body.at + RECORD_HEADER_SIZE;
}

u64 record_payload_size(const struct record *record)
{
	struct cursor body = record->body;

	if (record->header.type == RECORD_TRACING_DATA) {
		const u32 size = cursor_u32(&body);

		/* Old versions of simpleperf count the payload as part of the record. */
		return size > cursor_left(&body) ? size : 0;
	}
	return record->header.type == RECORD_AUXTRACE ? cursor_u64(&body) : 0;
}

static ALWAYS_INLINE void read_trailer(const struct event_list *events, struct record *record)
{
	const u8 *end = record->body.end;
	const size_t room = cursor_left(&record->body);
	const bool swap = record->body.swap;
	const struct trailer_layout *layout = &record->event->trailer;

	if (layout->id && layout->id <= room) {
		record->event =
			event_by_id(events, load_u64(end - layout->id, swap)) ?: record->event;
		layout = &record->event->trailer;
	}
	if (layout->size > room)
		return;
	if (layout->time)
		record->time = load_u64(end - layout->time, swap);
	if (layout->cpu)
		record->cpu = (s32)load_u32(end - layout->cpu, swap);
	if (layout->tid) {
		record->pid = (s32)load_u32(end - layout->tid, swap);
		record->tid = (s32)load_u32(end - layout->tid + 4, swap);
	}
}

struct record record_within(const struct event_list *events, const u8 *bytes, size_t size,
			    bool swap)
{
	const struct record_header header = record_header_at(bytes, swap);
	struct record record = {
		.header = header,
		.body = cursor_over(bytes + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE, swap),
		.event = events->all.count ? events->all.items[0] : NULL,
		.pid = -1,
		.tid = -1,
		.cpu = -1,
	};

	if (record.event && header.type < RECORD_ATTR && header.type != RECORD_SAMPLE)
		read_trailer(events, &record);
	return record;
}

static struct build_id build_id_of(const u8 *bytes, size_t length)
{
	struct build_id id = { .length = MIN(length, BUILD_ID_LIMIT) };

	memcpy(id.bytes, bytes, id.length);
	return id;
}

struct mmap_record record_mmap(const struct record *record)
{
	struct cursor body = record->body;
	struct mmap_record mmap = { 0 };

	mmap.pid = (s32)cursor_u32(&body);
	mmap.tid = (s32)cursor_u32(&body);
	mmap.start = cursor_u64(&body);
	mmap.length = cursor_u64(&body);
	mmap.file_offset = cursor_u64(&body);
	if (record->header.type == RECORD_MMAP) {
		mmap.protection = record->header.misc & MISC_MMAP_DATA ? 0 : PROT_EXEC;
		mmap.path = cursor_string(&body);
		return mmap;
	}

	if (record->header.misc & MISC_MMAP_BUILD_ID) {
		const u8 *field = cursor_bytes(&body, BUILD_ID_FIELD);

		mmap.build_id = build_id_of(field + 4, field[0]);
	} else {
		mmap.major = cursor_u32(&body);
		mmap.minor = cursor_u32(&body);
		mmap.inode = cursor_u64(&body);
		mmap.generation = cursor_u64(&body);
	}
	mmap.protection = cursor_u32(&body);
	mmap.flags = cursor_u32(&body);
	mmap.path = cursor_string(&body);
	return mmap;
}

struct comm_record record_comm(const struct record *record)
{
	struct cursor body = record->body;
	struct comm_record comm;

	comm.pid = (s32)cursor_u32(&body);
	comm.tid = (s32)cursor_u32(&body);
	comm.name = cursor_string(&body);
	return comm;
}

struct task_record record_task(const struct record *record)
{
	struct cursor body = record->body;
	struct task_record task;

	task.pid = (s32)cursor_u32(&body);
	task.parent_pid = (s32)cursor_u32(&body);
	task.tid = (s32)cursor_u32(&body);
	task.parent_tid = (s32)cursor_u32(&body);
	return task;
}

struct ksymbol_record record_ksymbol(const struct record *record)
{
	struct cursor body = record->body;
	struct ksymbol_record ksymbol;

	ksymbol.address = cursor_u64(&body);
	ksymbol.length = cursor_u32(&body);
	ksymbol.kind = cursor_u16(&body);
	ksymbol.removed = cursor_u16(&body) & KSYMBOL_REMOVED;
	ksymbol.name = cursor_string(&body);
	return ksymbol;
}

struct cgroup_record record_cgroup(const struct record *record)
{
	struct cursor body = record->body;
	struct cgroup_record cgroup;

	cgroup.id = cursor_u64(&body);
	cgroup.path = cursor_string(&body);
	return cgroup;
}

struct namespaces_record record_namespaces(const struct record *record)
{
	struct cursor body = record->body;
	struct namespaces_record namespaces = { 0 };

	namespaces.pid = (s32)cursor_u32(&body);
	namespaces.tid = (s32)cursor_u32(&body);
	if (cursor_u64(&body) <= CGROUP_NAMESPACE_INDEX)
		return namespaces;
	cursor_slice(&body, CGROUP_NAMESPACE_INDEX * sizeof(struct namespace_id));
	namespaces.cgroup.device = cursor_u64(&body);
	namespaces.cgroup.inode = cursor_u64(&body);
	return namespaces;
}

struct build_id_record record_build_id(const struct record *record)
{
	struct cursor body = record->body;
	struct build_id_record entry;

	entry.pid = (s32)cursor_u32(&body);
	const u8 *field = cursor_bytes(&body, BUILD_ID_FIELD);
	const bool has_length = record->header.misc & MISC_BUILD_ID_LENGTH;
	entry.id = build_id_of(field, has_length ? field[BUILD_ID_LIMIT] : BUILD_ID_LIMIT);
	entry.path = cursor_string(&body);
	return entry;
}
