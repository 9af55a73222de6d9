/* Samples, and the other records that hold their fields. */
#include "recording.h"

/* `read=VALUE,...` counts for the event and those after it; `VALUE@ID` names another id. */
static void put_read_block(struct bytes *out, const struct recording *recording, struct line *line,
			   const struct origin *origin)
{
	const u64 format = origin->event->read_format;
	const bool group = format & PERF_FORMAT_GROUP;
	const size_t first = origin->event - recording->events.items;
	CLEANUP(list_deinit) struct list counts = list_split(line_value(line, "read"), ",");
	if (!counts.parts.count || (!group && counts.parts.count > 1))
		line_fail(line, "'read' needs one value, or for a group one per member");

	for (size_t i = 0; i < counts.parts.count; i++) {
		CLEANUP(list_deinit) struct list count = list_split(counts.parts.items[i], "@");
		const u64 value = list_number(line, &count, 0);
		u64 id = origin->id;
		if (count.parts.count > 1)
			id = list_number(line, &count, 1);
		else if (i && first + i < recording->events.count)
			id = recording->events.items[first + i].first_id;

		if (i == 0) {
			put_u64(out, group ? counts.parts.count : value);
			if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
				put_u64(out, line_number(line, "enabled", 1));
			if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
				put_u64(out, line_number(line, "running", 1));
		}
		if (group)
			put_u64(out, value);
		if (format & PERF_FORMAT_ID)
			put_u64(out, id);
		if (format & READ_LOST)
			put_u64(out, 0);
	}
}

/* A 64-bit count of `unit` bytes, then the items. Returns their size in bytes. */
static size_t put_counted(struct bytes *out, struct line *line, const char *key, size_t unit)
{
	put_u64(out, 0);
	const size_t start = out->text.count;
	put_items(out, line, line_value(line, key));
	put_padding(out, start, 8);
	set_integer(out, start - 8, (out->text.count - start) / unit, 8);
	return out->text.count - start;
}

static void put_raw(struct bytes *out, struct line *line)
{
	const size_t start = out->text.count;
	put_u32(out, 0);
	put_items(out, line, line_value(line, "raw"));
	put_padding(out, start, 8);
	set_integer(out, start, out->text.count - start - 4, 4);
}

/* A big-endian compiler allocates the bit fields from the top of the word. */
static u64 branch_flags_from_top(u64 flags)
{
	static const u8 widths[] = { 1, 1, 1, 1, 16, 4, 2, 4, 3 };
	u64 result = 0;
	unsigned used = 0;
	for (size_t i = 0; i < ARRAY_SIZE(widths); i++) {
		const u64 field = flags >> used & (BIT(widths[i]) - 1);
		used += widths[i];
		result |= field << (64 - used);
	}
	return result;
}

/* Each branch is FROM:TO:FLAGS:CYCLES:COUNTERS. */
static void put_branches(struct bytes *out, struct line *line, const struct event *event)
{
	CLEANUP(list_deinit) struct list branches = list_split(line_value(line, "branches"), ",");
	CLEANUP(bytes_deinit) struct bytes counters = { .big_endian = out->big_endian };
	put_u64(out, branches.parts.count);
	if (event->branch_type & BRANCH_HW_INDEX)
		put_u64(out, line_number(line, "hw_index", -1));
	vector_for_each(branch, &branches.parts) {
		CLEANUP(list_deinit) struct list parts = list_split(*branch, ":");
		put_u64(out, list_number(line, &parts, 0));
		put_u64(out, list_number(line, &parts, 1));
		u64 flags = list_number(line, &parts, 2);
		flags |= list_number(line, &parts, 3) << 4;
		put_u64(out, out->big_endian ? branch_flags_from_top(flags) : flags);
		put_u64(&counters, list_number(line, &parts, 4));
	}
	if (event->branch_type & BRANCH_COUNTERS)
		put_bytes(out, &counters);
}

/* Each register is NUMBER:VALUE; the others of the mask are 0. */
static void put_registers(struct bytes *out, struct line *line, const char *key, u64 mask)
{
	CLEANUP(list_deinit) struct list given = list_split(line_value(line, key), ",");
	put_u64(out, given.parts.count ? line_number(line, "abi", PERF_SAMPLE_REGS_ABI_64) : 0);
	if (!given.parts.count)
		return;

	u64 values[64] = { 0 };
	vector_for_each(item, &given.parts) {
		CLEANUP(list_deinit) struct list parts = list_split(*item, ":");
		const u64 number = list_number(line, &parts, 0);
		if (parts.parts.count != 2 || number >= 64 || !(mask & BIT(number)))
			line_fail(line, "'%s' is not NUMBER:VALUE within the event's mask", *item);
		values[number] = list_number(line, &parts, 1);
	}
	for (unsigned number = 0; number < 64; number++)
		if (mask & BIT(number))
			put_u64(out, values[number]);
}

static void put_stack(struct bytes *out, struct line *line)
{
	const size_t size = put_counted(out, line, "stack", 1);
	if (size)
		put_u64(out, line_number(line, "stack_used", size));
}

static void put_weights(struct bytes *out, struct line *line)
{
	CLEANUP(list_deinit) struct list weights = list_split(line_value(line, "weight"), ",");
	u64 word = list_number(line, &weights, 0);
	word |= list_number(line, &weights, 1) << 32;
	word |= list_number(line, &weights, 2) << 48;
	put_u64(out, word);
}

static void put_word_if(struct bytes *out, struct line *line, bool wanted, const char *key)
{
	if (wanted)
		put_u64(out, line_number(line, key, 0));
}

static void put_fixed_fields(struct bytes *out, struct line *line, const struct origin *origin)
{
	const u64 fields = origin->event->fields;
	if (fields & PERF_SAMPLE_IDENTIFIER)
		put_u64(out, origin->id);
	put_word_if(out, line, fields & PERF_SAMPLE_IP, "ip");
	if (fields & PERF_SAMPLE_TID) {
		put_u32(out, origin->pid);
		put_u32(out, origin->tid);
	}
	if (fields & PERF_SAMPLE_TIME)
		put_u64(out, origin->time);
	put_word_if(out, line, fields & PERF_SAMPLE_ADDR, "addr");
	if (fields & PERF_SAMPLE_ID)
		put_u64(out, origin->id);
	if (fields & PERF_SAMPLE_STREAM_ID)
		put_u64(out, origin->id);
	if (fields & PERF_SAMPLE_CPU) {
		put_u32(out, origin->cpu);
		put_u32(out, 0);
	}
	if (fields & PERF_SAMPLE_PERIOD)
		put_u64(out, line_number(line, "period", 1));
}

static void put_later_fields(struct bytes *out, struct line *line, const struct event *event)
{
	const u64 fields = event->fields;
	if (fields & PERF_SAMPLE_CALLCHAIN)
		put_counted(out, line, "chain", 8);
	if (fields & PERF_SAMPLE_RAW)
		put_raw(out, line);
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		put_branches(out, line, event);
	if (fields & PERF_SAMPLE_REGS_USER)
		put_registers(out, line, "regs", event->user_registers);
	if (fields & PERF_SAMPLE_STACK_USER)
		put_stack(out, line);
	if (fields & (PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT))
		put_weights(out, line);
	put_word_if(out, line, fields & PERF_SAMPLE_DATA_SRC, "data_src");
	put_word_if(out, line, fields & PERF_SAMPLE_TRANSACTION, "transaction");
	if (fields & PERF_SAMPLE_REGS_INTR)
		put_registers(out, line, "intr_regs", event->interrupt_registers);
	put_word_if(out, line, fields & PERF_SAMPLE_PHYS_ADDR, "phys_addr");
	put_word_if(out, line, fields & PERF_SAMPLE_CGROUP, "cgroup");
	put_word_if(out, line, fields & PERF_SAMPLE_DATA_PAGE_SIZE, "data_page_size");
	put_word_if(out, line, fields & PERF_SAMPLE_CODE_PAGE_SIZE, "code_page_size");
	if (fields & PERF_SAMPLE_AUX)
		put_counted(out, line, "aux", 1);
}

void run_sample(struct recording *recording, struct line *line)
{
	const struct origin origin = origin_of(recording, line);
	struct bytes body = new_bytes(recording);
	put_fixed_fields(&body, line, &origin);
	if (origin.event->fields & PERF_SAMPLE_READ)
		put_read_block(&body, recording, line, &origin);
	put_later_fields(&body, line, origin.event);
	add_record(recording, line, PERF_RECORD_SAMPLE, cpu_mode_of(line), &body);
}

void run_read(struct recording *recording, struct line *line)
{
	const struct origin origin = origin_of(recording, line);
	struct bytes body = new_bytes(recording);
	put_u32(&body, origin.pid);
	put_u32(&body, origin.tid);
	put_read_block(&body, recording, line, &origin);
	add_kernel_record(recording, line, PERF_RECORD_READ, 0, &origin, &body);
}

void run_deferred(struct recording *recording, struct line *line)
{
	const struct origin origin = origin_of(recording, line);
	struct bytes body = new_bytes(recording);
	put_u64(&body, line_number(line, "cookie", 0));
	put_counted(&body, line, "chain", 8);
	add_kernel_record(recording, line, RECORD_CALLCHAIN_DEFERRED, PERF_RECORD_MISC_USER,
			  &origin, &body);
}
