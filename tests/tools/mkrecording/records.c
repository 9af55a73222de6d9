/* Records other than samples. */
#include "recording.h"

#include <sys/mman.h>

u16 cpu_mode_of(struct line *line)
{
	static const struct named_value modes[] = {
		{ "unknown", 0 },      { "kernel", 1 },	    { "user", 2 }, { "hypervisor", 3 },
		{ "guest_kernel", 4 }, { "guest_user", 5 }, { NULL, 0 },
	};
	return line_choice(line, "mode", modes, PERF_RECORD_MISC_USER);
}

struct origin origin_of(struct recording *recording, struct line *line)
{
	struct origin origin = { .event = event_of(recording, line) };
	origin.pid = line_number(line, "pid", 1);
	origin.tid = line_number(line, "tid", origin.pid);
	origin.cpu = line_number(line, "cpu", 0);
	origin.time = line_number(line, "time", recording->time + 1);
	origin.id = line_number(line, "id", origin.event->first_id);
	if (origin.time != UINT64_MAX)
		recording->time = MAX(recording->time, origin.time);
	return origin;
}

void add_kernel_record(struct recording *recording, struct line *line, u32 type, u16 misc,
		       const struct origin *origin, struct bytes *body)
{
	const u64 fields = origin->event->flags & ATTR_SAMPLE_ID_ALL ? origin->event->fields : 0;
	if (fields & PERF_SAMPLE_TID) {
		put_u32(body, origin->pid);
		put_u32(body, origin->tid);
	}
	if (fields & PERF_SAMPLE_TIME)
		put_u64(body, origin->time);
	if (fields & PERF_SAMPLE_ID)
		put_u64(body, origin->id);
	if (fields & PERF_SAMPLE_STREAM_ID)
		put_u64(body, origin->id);
	if (fields & PERF_SAMPLE_CPU) {
		put_u32(body, origin->cpu);
		put_u32(body, 0);
	}
	if (fields & PERF_SAMPLE_IDENTIFIER)
		put_u64(body, origin->id);
	add_record(recording, line, type, misc, body);
}

/* Most kernel records need nothing from their origin but the trailer. */
static void add_with_trailer(struct recording *recording, struct line *line, u32 type, u16 misc,
			     struct bytes *body)
{
	const struct origin origin = origin_of(recording, line);
	add_kernel_record(recording, line, type, misc, &origin, body);
}

static u16 flag(struct line *line, const char *key, u16 bit)
{
	return line_value(line, key) ? bit : 0;
}

static struct bytes thread_body(const struct recording *recording, const struct origin *origin)
{
	struct bytes body = new_bytes(recording);
	put_u32(&body, origin->pid);
	put_u32(&body, origin->tid);
	return body;
}

/* Returns the bits that the identity adds to misc. */
static u16 put_identity(struct bytes *out, struct line *line)
{
	const char *build_id = line_value(line, "build_id");
	if (!build_id) {
		put_u32(out, line_number(line, "major", 0));
		put_u32(out, line_number(line, "minor", 0));
		put_u64(out, line_number(line, "inode", 0));
		put_u64(out, line_number(line, "generation", 0));
		return 0;
	}
	put_u8(out, strlen(build_id) / 2);
	text_repeat(&out->text, '\0', 3);
	const size_t length = put_hex(out, line, build_id);
	text_repeat(&out->text, '\0', 20 - (ptrdiff_t)length);
	return PERF_RECORD_MISC_MMAP_BUILD_ID;
}

static void add_mapping(struct recording *recording, struct line *line, u32 type)
{
	const struct origin origin = origin_of(recording, line);
	const u16 data = flag(line, "data", PERF_RECORD_MISC_MMAP_DATA);
	u16 misc = cpu_mode_of(line) | data;
	struct bytes body = thread_body(recording, &origin);
	put_u64(&body, line_number(line, "start", 0));
	put_u64(&body, line_number(line, "size", 0x1000));
	put_u64(&body, line_number(line, "offset", 0));
	if (type == PERF_RECORD_MMAP2) {
		misc |= put_identity(&body, line);
		put_u32(&body, line_number(line, "prot", PROT_READ | (data ? 0 : PROT_EXEC)));
		put_u32(&body, line_number(line, "map_flags", MAP_PRIVATE));
	}
	put_name(&body, line, line_value(line, "name"));
	add_kernel_record(recording, line, type, misc, &origin, &body);
}

void run_mmap(struct recording *recording, struct line *line)
{
	add_mapping(recording, line, PERF_RECORD_MMAP);
}

void run_mmap2(struct recording *recording, struct line *line)
{
	add_mapping(recording, line, PERF_RECORD_MMAP2);
}

void run_comm(struct recording *recording, struct line *line)
{
	const struct origin origin = origin_of(recording, line);
	struct bytes body = thread_body(recording, &origin);
	put_name(&body, line, line_value(line, "name"));
	add_kernel_record(recording, line, PERF_RECORD_COMM,
			  flag(line, "exec", PERF_RECORD_MISC_COMM_EXEC), &origin, &body);
}

static void add_task(struct recording *recording, struct line *line, u32 type, u16 misc)
{
	const struct origin origin = origin_of(recording, line);
	const u32 parent = line_number(line, "ppid", origin.pid);
	struct bytes body = new_bytes(recording);
	put_u32(&body, origin.pid);
	put_u32(&body, parent);
	put_u32(&body, origin.tid);
	put_u32(&body, line_number(line, "ptid", parent));
	put_u64(&body, origin.time);
	add_kernel_record(recording, line, type, misc, &origin, &body);
}

void run_fork(struct recording *recording, struct line *line)
{
	add_task(recording, line, PERF_RECORD_FORK,
		 flag(line, "synthesized", PERF_RECORD_MISC_FORK_EXEC));
}

void run_exit(struct recording *recording, struct line *line)
{
	add_task(recording, line, PERF_RECORD_EXIT, 0);
}

void run_lost(struct recording *recording, struct line *line)
{
	const struct origin origin = origin_of(recording, line);
	struct bytes body = new_bytes(recording);
	put_u64(&body, origin.id);
	put_u64(&body, line_number(line, "count", 1));
	add_kernel_record(recording, line, PERF_RECORD_LOST, 0, &origin, &body);
}

void run_lost_samples(struct recording *recording, struct line *line)
{
	struct bytes body = new_bytes(recording);
	put_u64(&body, line_number(line, "count", 1));
	add_with_trailer(recording, line, PERF_RECORD_LOST_SAMPLES, flag(line, "bpf", BIT(15)),
			 &body);
}

void run_switch(struct recording *recording, struct line *line)
{
	const u16 misc = flag(line, "out", PERF_RECORD_MISC_SWITCH_OUT) |
			 flag(line, "preempted", PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
	const char *other = line_value(line, "other");
	struct bytes body = new_bytes(recording);
	if (other) {
		const u32 pid = line_evaluate(line, other);
		put_u32(&body, pid);
		put_u32(&body, pid);
	}
	add_with_trailer(recording, line, other ? PERF_RECORD_SWITCH_CPU_WIDE : PERF_RECORD_SWITCH,
			 misc, &body);
}

void run_ksymbol(struct recording *recording, struct line *line)
{
	struct bytes body = new_bytes(recording);
	put_u64(&body, line_number(line, "start", 0));
	put_u32(&body, line_number(line, "size", 0x1000));
	put_u16(&body, line_number(line, "kind", PERF_RECORD_KSYMBOL_TYPE_BPF));
	put_u16(&body, flag(line, "remove", PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER));
	put_name(&body, line, line_value(line, "name"));
	add_with_trailer(recording, line, PERF_RECORD_KSYMBOL, 0, &body);
}

void run_cgroup(struct recording *recording, struct line *line)
{
	struct bytes body = new_bytes(recording);
	put_u64(&body, line_number(line, "cgroup", 1));
	put_name(&body, line, line_value(line, "name"));
	add_with_trailer(recording, line, PERF_RECORD_CGROUP, 0, &body);
}

void run_namespaces(struct recording *recording, struct line *line)
{
	const struct origin origin = origin_of(recording, line);
	const u64 device = line_number(line, "device", 4);
	CLEANUP(list_deinit) struct list inodes = list_split(line_value(line, "inodes"), ",");
	struct bytes body = thread_body(recording, &origin);
	put_u64(&body, NR_NAMESPACES);
	for (size_t i = 0; i < NR_NAMESPACES; i++) {
		put_u64(&body, device);
		put_u64(&body, list_number(line, &inodes, i));
	}
	add_kernel_record(recording, line, PERF_RECORD_NAMESPACES, 0, &origin, &body);
}

void run_round(struct recording *recording, UNUSED struct line *line)
{
	put_record_header(plain_stream(recording), RECORD_FINISHED_ROUND, 0, 0);
}

void run_rename(struct recording *recording, struct line *line)
{
	const u64 update_name = 2;
	struct bytes body = new_bytes(recording);
	put_u64(&body, update_name);
	put_u64(&body, event_of(recording, line)->first_id);
	put_name(&body, line, line_value(line, "name"));
	add_record(recording, line, RECORD_EVENT_UPDATE, 0, &body);
}

void run_auxtrace(struct recording *recording, struct line *line)
{
	const size_t body_size = 40;
	struct bytes *out = plain_stream(recording);
	put_record_header(out, RECORD_AUXTRACE, 0, body_size);
	const size_t body = out->text.count;
	text_repeat(&out->text, '\0', (ptrdiff_t)body_size);
	set_integer(out, body, put_items(out, line, line_value(line, "body")), 8);
}

void run_record(struct recording *recording, struct line *line)
{
	const u32 type = line_number(line, "type", 0);
	struct bytes body = new_bytes(recording);
	put_items(&body, line, line_value(line, "body"));
	if (line_value(line, "trailer"))
		add_with_trailer(recording, line, type, 0, &body);
	else
		add_record(recording, line, type, 0, &body);
}
