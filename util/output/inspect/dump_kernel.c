/* The fields of the kernel's records other than samples, in words. */
#include "base/escape.h"
#include "output/inspect/dump_records.h"
#include "output/inspect/dump_text.h"
#include "output/inspect/mapping_text.h"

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
	text_add_name_line(out, mmap.path);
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

static void add_last_name(struct text *out, struct described *it)
{
	text_add_name_line(out, cursor_string(&it->body));
}

const struct record_text kernel_record_texts[RECORD_ATTR] = {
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
};
