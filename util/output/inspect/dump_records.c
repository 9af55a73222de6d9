/* The fields of records other than samples, in words. */
#include "output/inspect/attr_text.h"
#include "output/inspect/dump_text.h"
#include "output/inspect/header_text.h"
#include "output/inspect/mapping_text.h"
#include "output/inspect/number_runs.h"

/* perf ends with this what its report does not act on. */
#define UNHANDLED ": unhandled!\n"
#define THREAD_NAME_SIZE 16
#define ORIGINAL_ATTR_SIZE 64

enum update_kind {
	UPDATE_UNIT,
	UPDATE_SCALE,
	UPDATE_NAME,
	UPDATE_CPUS,
};

struct described {
	const struct header *header;
	const struct record *record;
	struct cursor body;
};

typedef void record_describer(struct text *out, struct described *it);

static void add_name_line(struct text *out, const char *name)
{
	text_add_escaped(out, name);
	text_end_line(out);
}

static void add_mapping(struct text *out, struct described *it)
{
	const struct mmap_record mmap = record_mmap(it->record);
	const u16 misc = it->record->header.misc;

	text_printf(out, " %" PRId32 "/%" PRId32 ": [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64,
		    mmap.pid, mmap.tid, mmap.start, mmap.length, mmap.file_offset);
	if (it->record->header.type == RECORD_MMAP) {
		text_add(out, misc & MISC_MMAP_DATA ? "]: r" : "]: x");
	} else {
		if (misc & MISC_MMAP_BUILD_ID) {
			text_add(out, " <");
			text_add_build_id(out, &mmap.build_id);
			text_add(out, ">]: ");
		} else {
			text_printf(out, " %02" PRIx32 ":%02" PRIx32 " %" PRIu64 " %" PRIu64 "]: ",
				    mmap.major, mmap.minor, mmap.inode, mmap.generation);
		}
		text_add_permissions(out, mmap.protection, mmap.flags);
	}
	text_add_char(out, ' ');
	add_name_line(out, mmap.path);
}

static void add_comm(struct text *out, struct described *it)
{
	const struct comm_record comm = record_comm(it->record);

	text_add(out, it->record->header.misc & MISC_COMM_EXEC ? " exec: " : ": ");
	text_add_escaped(out, comm.name);
	text_printf(out, ":%" PRId32 "/%" PRId32 "\n", comm.pid, comm.tid);
}

static void add_task(struct text *out, struct described *it)
{
	const struct task_record task = record_task(it->record);

	text_printf(out, "(%" PRId32 ":%" PRId32 "):(%" PRId32 ":%" PRId32 ")\n", task.pid,
		    task.tid, task.parent_pid, task.parent_tid);
}

static void add_read(struct text *out, struct described *it)
{
	static const struct {
		u64 bit;
		const char *label;
	} words[] = { { READ_TIME_ENABLED, "time enabled" },
		      { READ_TIME_RUNNING, "time running" },
		      { READ_ID, "id" },
		      { READ_LOST, "lost" } };
	const struct event *event = it->record->event;

	text_printf(out, ": %" PRId32, (s32)cursor_u32(&it->body));
	text_printf(out, " %" PRId32 " ", (s32)cursor_u32(&it->body));
	text_add_escaped(out, event ? event->name : "unknown");
	text_printf(out, " %" PRIu64 "\n", cursor_u64(&it->body));
	for (size_t i = 0; event && i < ARRAY_SIZE(words); i++)
		if (event->attr.read_format & words[i].bit &&
		    !(event->attr.read_format & READ_GROUP))
			text_printf(out, "... %-12s : %" PRIu64 "\n", words[i].label,
				    cursor_u64(&it->body));
}

static void add_aux_flags(struct text *out, struct described *it)
{
	const u64 flags = cursor_u64(&it->body);

	text_printf(out, " flags: %#" PRIx64 " [%s%s%s%s]\n", flags, flags & 1 ? "T" : "",
		    flags & 2 ? "O" : "", flags & 4 ? "P" : "", flags & 8 ? "C" : "");
}

static void add_lost_samples(struct text *out, struct described *it)
{
	const struct event *event = it->record->event;
	const size_t distance = event ? event->trailer.id : 0;
	const bool has_id = distance && distance <= cursor_left(&it->body);
	const u64 id = has_id ? load_u64(it->body.end - distance, it->body.swap) : UINT64_MAX;

	text_printf(out, ": id:%" PRIu64 ": lost samples :%" PRIu64 "%s\n", id,
		    cursor_u64(&it->body),
		    it->record->header.misc & MISC_LOST_BY_FILTER ? " (BPF)" : "");
}

static void add_switch(struct text *out, struct described *it)
{
	const u16 misc = it->record->header.misc;
	const bool leaves = misc & MISC_SWITCH_OUT;

	text_add(out, !leaves			     ? " IN         "
		      : misc & MISC_SWITCH_PREEMPTED ? " OUT preempt"
						     : " OUT        ");
	if (it->record->header.type == RECORD_SWITCH_CPU_WIDE) {
		text_add(out, leaves ? "  next pid/tid: " : "  prev pid/tid: ");

		const size_t start = out->count;
		text_add_signed(out, (s32)cursor_u32(&it->body));
		text_align_right(out, start, 5);
		text_add_char(out, '/');
		text_add_signed(out, (s32)cursor_u32(&it->body));
	}
	text_end_line(out);
}

static void add_namespaces(struct text *out, struct described *it)
{
	static const char *const names[] = { "net", "uts", "ipc", "pid", "user", "mnt", "cgroup" };
	const u64 count = cursor_u64(&it->body);

	text_printf(out, " - nr_namespaces: %" PRIu64 "\n\t\t[", count);
	for (u64 i = 0; i < count && !it->body.failed; i++) {
		const u64 device = cursor_u64(&it->body);

		text_add(out, !i ? "" : i % 4 ? ", " : ",\n\t\t ");
		text_printf(out, "%" PRIu64 "/%s: %" PRIu64 "/%#" PRIx64, i,
			    i < ARRAY_SIZE(names) ? names[i] : "UNKNOWN", device,
			    cursor_u64(&it->body));
	}
	text_add(out, "]\n");
}

static void add_code_bytes(struct text *out, const char *age, struct cursor bytes)
{
	for (size_t i = 0; cursor_left(&bytes); i++) {
		if (i % 16 == 0)
			text_printf(out, "\n            %s bytes:", age);
		text_add_char(out, ' ');
		text_add_hex(out, cursor_u8(&bytes), 2);
	}
}

static void add_text_poke(struct text *out, struct described *it)
{
	const u16 before = cursor_u16(&it->body), after = cursor_u16(&it->body);

	text_printf(out, "  old len %u new len %u", before, after);
	add_code_bytes(out, "Old", cursor_slice(&it->body, before));
	add_code_bytes(out, "New", cursor_slice(&it->body, after));
	text_end_line(out);
}

static void add_deferred_chain(struct text *out, struct described *it)
{
	const u64 cookie = cursor_u64(&it->body), count = cursor_u64(&it->body);

	text_printf(out,
		    "(IP, 0x%x): %" PRId32 "/%" PRId32 ": %#" PRIx64 "\n... FP chain: nr:%" PRIu64
		    "\n",
		    it->record->header.misc, it->record->pid, it->record->tid, cookie, count);
	for (u64 i = 0; i < count && !it->body.failed; i++)
		text_add_chain_entry(out, i, cursor_u64(&it->body));
}

static void add_attr(struct text *out, struct described *it)
{
	const u32 size = load_u32(it->body.at + sizeof(u32), it->body.swap) ?: ORIGINAL_ATTR_SIZE;

	text_add_attr(out, it->header, cursor_slice(&it->body, size));
	text_end_line(out);
}

static void add_feature(struct text *out, struct described *it)
{
	const u64 feature = cursor_u64(&it->body);

	if (cursor_left(&it->body) && feature_name(feature)) {
		text_add(out, ", ");
		if (text_add_feature(out, it->header, feature, it->body))
			return;
		text_printf(out, "# %s", feature_name(feature));
	}
	text_end_line(out);
}

static void add_build_id(struct text *out, struct described *it)
{
	const struct build_id_record entry = record_build_id(it->record);

	text_add(out, " <");
	text_add_build_id(out, &entry.id);
	text_add(out, "> ");
	add_name_line(out, entry.path);
}

/* Takes numbers as `layout` says: `%`, a size in bytes, and u, d, x, or # for hex with 0x. */
static void add_by_layout(struct text *out, struct cursor *body, const char *layout)
{
	for (const char *mark; (mark = strchr(layout, '%')); layout = mark + 3) {
		const u64 value = mark[1] == '8'   ? cursor_u64(body)
				  : mark[1] == '4' ? cursor_u32(body)
				  : mark[1] == '2' ? cursor_u16(body)
						   : cursor_u8(body);

		text_append(out, layout, mark - layout);
		if (mark[2] == 'u')
			text_add_decimal(out, value, 1);
		else if (mark[2] == 'd')
			text_add_signed(out, mark[1] == '4' ? (s32)value : (s64)value);
		else if (mark[2] == 'x')
			text_add_hex(out, value, 1);
		else if (mark[2] == '#')
			text_add_prefixed_hex(out, value);
	}
	text_add(out, layout);
}

static void add_last_name(struct text *out, struct described *it)
{
	add_name_line(out, cursor_string(&it->body));
}

static void add_id_index(struct text *out, struct described *it)
{
	const u64 count = cursor_u64(&it->body);
	struct cursor entries =
		cursor_slice(&it->body, MIN(count, RECORD_SIZE_LIMIT) * 4 * sizeof(u64));
	const bool has_guests = cursor_left(&it->body) >= cursor_left(&entries) / 2;

	text_printf(out, " nr: %" PRIu64 "\n", count);
	while (cursor_left(&entries)) {
		add_by_layout(out, &entries, " ... id: %8u  idx: %8u  cpu: %8d  tid: %8d");
		add_by_layout(out, &it->body,
			      has_guests ? "  machine_pid: %8d  vcpu: %8u\n" : "\n");
	}
}

static void add_thread_map(struct text *out, struct described *it)
{
	const u64 count = cursor_u64(&it->body);

	text_printf(out, " nr: %" PRIu64 " thread%s:", count, count > 1 ? "s" : "");
	for (u64 i = 0; i < count && !it->body.failed; i++) {
		text_printf(out, "%s %" PRId32, i ? "," : "", (s32)cursor_u64(&it->body));
		cursor_bytes(&it->body, THREAD_NAME_SIZE);
	}
	text_add(out, "\n" UNHANDLED);
}

static void add_cpu_map(struct text *out, struct described *it)
{
	text_add_cpu_map(out, &it->body);
	text_add(out, "\n" UNHANDLED);
}

static void add_event_update(struct text *out, struct described *it)
{
	const u64 kind = cursor_u64(&it->body);

	add_by_layout(out, &it->body, "\n... id:    %8u\n... ");
	if (kind == UPDATE_UNIT || kind == UPDATE_NAME) {
		text_add(out, kind == UPDATE_UNIT ? "unit:  " : "name:  ");
		text_add_escaped(out, cursor_string(&it->body));
	} else if (kind == UPDATE_SCALE) {
		const union {
			u64 bits;
			double value;
		} scale = { cursor_u64(&it->body) };

		text_printf(out, "scale: %f", scale.value);
	} else if (kind == UPDATE_CPUS) {
		text_add_cpu_map(out, &it->body);
	} else {
		text_add(out, "unknown type");
	}
	text_end_line(out);
}

static void add_time_conversion(struct text *out, struct described *it)
{
	if (cursor_left(&it->body) >= 3 * sizeof(u64))
		add_by_layout(
			out, &it->body,
			"... Time Cycles     %8u\n... Time Mask       %8#\n... Cap Time Zero   %1u\n... Cap Time Short  %1u\n");
	text_add(out, UNHANDLED);
}

static void add_stat_round(struct text *out, struct described *it)
{
	const bool is_last = cursor_u64(&it->body);

	text_printf(out, "\n... time %" PRIu64 ", type %s\n" UNHANDLED, cursor_u64(&it->body),
		    is_last ? "FINAL" : "INTERVAL");
}

static void add_stat_config(struct text *out, struct described *it)
{
	enum {
		AGGREGATION,
		INTERVAL,
		SCALE,
		SETTINGS
	};
	u64 values[SETTINGS] = { 0 };

	for (u64 left = cursor_u64(&it->body); left && !it->body.failed; left--) {
		const u64 tag = cursor_u64(&it->body), value = cursor_u64(&it->body);

		if (tag < SETTINGS)
			values[tag] = value;
	}
	text_printf(out,
		    "\n... aggr_mode %" PRIu64 "\n... scale     %" PRIu64 "\n... interval  %" PRIu64
		    "\n" UNHANDLED,
		    values[AGGREGATION], values[SCALE], values[INTERVAL]);
}

static void add_fixed_string(struct text *out, struct cursor *body, size_t size)
{
	struct cursor field = cursor_slice(body, size);

	text_add_escaped(out, cursor_string(&field));
}

static void add_bpf_metadata(struct text *out, struct described *it)
{
	enum {
		NAME_SIZE = 512,
		KEY_SIZE = 64,
		VALUE_SIZE = 256
	};

	add_fixed_string(out, &it->body, NAME_SIZE);
	for (u64 i = 0, count = cursor_u64(&it->body); i < count && !it->body.failed; i++) {
		text_printf(out, "\n  entry %" PRIu64 ": ", i);

		const size_t start = out->count;
		add_fixed_string(out, &it->body, KEY_SIZE);
		text_align_right(out, start, 20);
		text_add(out, " = ");
		add_fixed_string(out, &it->body, VALUE_SIZE);
	}
	text_add(out, "\n" UNHANDLED);
}

/* The layout comes first, and the function goes on from there. */
static const struct record_text {
	const char *layout;
	record_describer *describe;
} texts[RECORD_TYPE_END] = {
	[RECORD_MMAP] = { "", add_mapping },
	[RECORD_LOST] = { ": id:%8u: lost:%8u\n", NULL },
	[RECORD_COMM] = { "", add_comm },
	[RECORD_EXIT] = { "", add_task },
	[RECORD_FORK] = { "", add_task },
	[RECORD_READ] = { "", add_read },
	[RECORD_MMAP2] = { "", add_mapping },
	[RECORD_AUX] = { " offset: %8# size: %8#", add_aux_flags },
	[RECORD_ITRACE_START] = { " pid: %4u tid: %4u\n", NULL },
	[RECORD_LOST_SAMPLES] = { "", add_lost_samples },
	[RECORD_SWITCH] = { "", add_switch },
	[RECORD_SWITCH_CPU_WIDE] = { "", add_switch },
	[RECORD_NAMESPACES] = { " %4d/%4d", add_namespaces },
	[RECORD_KSYMBOL] = { " addr %8x len %4u type %2u flags 0x%2x name ", add_last_name },
	[RECORD_BPF_EVENT] = { " type %2u, flags %2u, id %4u\n", NULL },
	[RECORD_CGROUP] = { " cgroup: %8u ", add_last_name },
	[RECORD_TEXT_POKE] = { " %8x", add_text_poke },
	[RECORD_AUX_OUTPUT_HW_ID] = { " hw_id: %8#\n", NULL },
	[RECORD_CALLCHAIN_DEFERRED] = { "", add_deferred_chain },
	[RECORD_ATTR] = { "", add_attr },
	[RECORD_EVENT_TYPE] = { "\n", NULL },
	[RECORD_TRACING_DATA] = { "\n", NULL },
	[RECORD_BUILD_ID] = { "", add_build_id },
	[RECORD_FINISHED_ROUND] = { "\n", NULL },
	[RECORD_ID_INDEX] = { "", add_id_index },
	[RECORD_AUXTRACE_INFO] = { " type: %4u\n", NULL },
	[RECORD_AUXTRACE] = { " size: %8#  offset: %8#  ref: %8#  idx: %4u  tid: %4d  cpu: %4d\n",
			      NULL },
	[RECORD_THREAD_MAP] = { "", add_thread_map },
	[RECORD_CPU_MAP] = { ": ", add_cpu_map },
	[RECORD_STAT_CONFIG] = { "", add_stat_config },
	[RECORD_STAT] = { "\n... id %8u, cpu %4d, thread %4d\n... value %8u, enabled %8u, running %8u\n" UNHANDLED,
			  NULL },
	[RECORD_STAT_ROUND] = { "", add_stat_round },
	[RECORD_EVENT_UPDATE] = { "", add_event_update },
	[RECORD_TIME_CONV] = { "\n... Time Shift      %8u\n... Time Multiplier %8u\n... Time Zero       %8u\n",
			       add_time_conversion },
	[RECORD_FEATURE] = { "", add_feature },
	[RECORD_BPF_METADATA] = { " prog ", add_bpf_metadata },
};

void text_add_record_body(struct text *out, const struct header *header,
			  const struct record *record)
{
	const u32 type = record->header.type;
	const struct record_text *text = type < ARRAY_SIZE(texts) ? &texts[type] : NULL;
	struct described it = { header, record, record->body };
	const size_t start = out->count;

	if (!text || !text->layout) {
		text_add(out, UNHANDLED);
		return;
	}
	it.body.failed = !record_is_whole(record);
	add_by_layout(out, &it.body, text->layout);
	if (text->describe && !it.body.failed)
		text->describe(out, &it);
	if (it.body.failed) {
		out->count = start;
		text_add(out, ": malformed\n");
	}
}
