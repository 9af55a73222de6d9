#include "session/format/sample.h"

#include "session/format/read_block.h"
#include "session/format/record.h"

const struct sample_details no_details;

/* The record is ours to change, so foreign words are swapped where they lie. */
static ALWAYS_INLINE struct words take_words(struct cursor *cursor, u64 count)
{
	unaligned_u64 *words = (unaligned_u64 *)cursor_array(cursor, count, sizeof(u64));

	if (!words)
		return (struct words){ 0 };
	for (size_t i = 0; unlikely(cursor->swap) && i < count; i++)
		words[i] = bswap_64(words[i]);
	return (struct words){ words, count };
}

static ALWAYS_INLINE struct cursor take_read_block(struct cursor *cursor, u64 format)
{
	struct cursor block = *cursor;

	read_block_take(cursor, format);
	block.end = cursor->at;
	return block;
}

/* The other byte order also has its bit fields the other way round. */
static u64 mirror_branch_flags(u64 flags)
{
	static const u8 widths[] = { 1, 1, 1, 1, 16, 4, 2, 4, 3 };
	u64 mirrored = 0;

	for (unsigned i = 0, low = 0; i < ARRAY_SIZE(widths); low += widths[i++])
		mirrored |= (flags >> (64 - low - widths[i]) & (BIT(widths[i]) - 1)) << low;
	return mirrored;
}

static ALWAYS_INLINE struct branches take_branches(struct cursor *cursor, const struct event *event)
{
	const u64 count = cursor_u64(cursor);
	struct branches branches = { .hardware_index = UINT64_MAX };

	/* A kernel with no branch data at all leaves out the index too. */
	if (event->attr.branch_sample_type & BRANCH_SAMPLE_HW_INDEX &&
	    (count || cursor_left(cursor)))
		branches.hardware_index = cursor_u64(cursor);

	const struct words words = take_words(cursor, MIN(count, RECORD_SIZE_LIMIT) * 3);
	struct branch *items = (struct branch *)words.items;
	branches.items = items;
	branches.count = words.count / 3;
	for (size_t i = 0; unlikely(cursor->swap) && i < branches.count; i++)
		items[i].flags = mirror_branch_flags(items[i].flags);
	if (event->has_branch_counters)
		branches.counters = take_words(cursor, count).items;
	return branches;
}

static ALWAYS_INLINE struct registers take_registers(struct cursor *cursor, u64 mask)
{
	const u64 abi = cursor_u64(cursor);

	if (!abi)
		return (struct registers){ 0 };
	return (struct registers){ abi, mask,
				   take_words(cursor, __builtin_popcountll(mask)).items };
}

static ALWAYS_INLINE void take_user_stack(struct cursor *cursor, struct sample_details *details)
{
	details->user_stack_capacity = cursor_u64(cursor);

	struct cursor copy = cursor_slice(cursor, details->user_stack_capacity);
	details->user_stack =
		cursor_slice(&copy, details->user_stack_capacity ? cursor_u64(cursor) : 0);
	cursor->failed |= copy.failed;
}

static ALWAYS_INLINE u64 take_word(struct cursor *cursor, u64 present)
{
	return present ? cursor_u64(cursor) : 0;
}

/* perf's off-CPU profiler is a BPF program, which puts the real sample in the raw bytes. */
static bool unwrap_off_cpu(struct sample *sample, struct sample_details *details)
{
	struct cursor raw = details->raw;

	sample->pid = (s32)cursor_u32(&raw);
	sample->tid = (s32)cursor_u32(&raw);
	sample->period = cursor_u64(&raw);
	details->chain = take_words(&raw, cursor_u64(&raw));
	details->cgroup = cursor_u64(&raw);
	if (details->chain.count > 1)
		sample->ip = details->chain.items[1];
	return !raw.failed;
}

/* Returns what is left of the record. */
static ALWAYS_INLINE struct cursor take_details(struct cursor rest, const struct event *event,
						struct sample_details *details)
{
	const u64 type = event->attr.sample_type;

	*details = no_details;
	if (type & SAMPLE_READ)
		details->read = take_read_block(&rest, event->attr.read_format);
	if (type & SAMPLE_CALLCHAIN)
		details->chain = take_words(&rest, cursor_u64(&rest));
	if (type & SAMPLE_RAW)
		details->raw = cursor_slice(&rest, cursor_u32(&rest));
	if (type & SAMPLE_BRANCH_STACK)
		details->branches = take_branches(&rest, event);
	if (type & SAMPLE_REGS_USER)
		details->user_registers = take_registers(&rest, event->attr.user_register_mask);
	if (type & SAMPLE_STACK_USER)
		take_user_stack(&rest, details);

	details->weight = take_word(&rest, type & (SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT));
	if (type & SAMPLE_WEIGHT_STRUCT) {
		details->instruction_latency = (u16)(details->weight >> 32);
		details->third_weight = (u16)(details->weight >> 48);
		details->weight = (u32)details->weight;
	}
	details->data_source = take_word(&rest, type & SAMPLE_DATA_SRC);
	details->transaction = take_word(&rest, type & SAMPLE_TRANSACTION);
	if (type & SAMPLE_REGS_INTR)
		details->interrupt_registers =
			take_registers(&rest, event->attr.interrupt_register_mask);
	details->physical_address = take_word(&rest, type & SAMPLE_PHYS_ADDR);
	details->cgroup = take_word(&rest, type & SAMPLE_CGROUP);
	details->data_page_size = take_word(&rest, type & SAMPLE_DATA_PAGE_SIZE);
	details->code_page_size = take_word(&rest, type & SAMPLE_CODE_PAGE_SIZE);
	if (type & SAMPLE_AUX)
		cursor_bytes(&rest, cursor_u64(&rest));
	return rest;
}

bool sample_decode_details(u8 *bytes, size_t size, bool swap, struct sample *sample,
			   struct sample_details *details)
{
	sample->details = details;
	return !take_details(cursor_over(bytes, size, swap), sample->event, details).failed &&
	       (!sample->event->is_off_cpu || unwrap_off_cpu(sample, details));
}

/* The copy lies between its capacity and its used size, and a capacity of 0 stands alone. */
size_t sample_drop_stack_copy(u8 *record, size_t size, const struct sample_details *details)
{
	if (!details->user_stack_capacity)
		return size;

	const size_t start = details->user_stack.at - record;
	const size_t end = start + details->user_stack_capacity + sizeof(u64);
	const u16 new_size = size - (end - start);

	memset(record + start - sizeof(u64), 0, sizeof(u64));
	memmove(record + start, record + end, size - end);
	memcpy(record + offsetof(struct record_header, size), &new_size, sizeof(new_size));
	return new_size;
}

size_t sample_fields_size(const struct event *event, const u8 *record, size_t size, bool swap)
{
	/* Decoding changes a record of the other byte order. */
	AUTO_FREE u8 *copy = memcpy(xmalloc(size), record, size);
	struct cursor rest = cursor_over(copy, size, swap);
	struct sample_details details;

	cursor_bytes(&rest, event->sample.fixed_size);
	rest = take_details(rest, event, &details);
	return size - cursor_left(&rest);
}

bool sample_salvage(const struct event *event, u8 *record, size_t size, bool swap,
		    struct sample *sample)
{
	struct sample_layout layout = event->sample;

	layout.has_details = false;
	/* These two have their weight among the details. */
	return !event->is_off_cpu && !event_has_fields(event, SAMPLE_READ) &&
	       sample_decode(event, layout, record, size, swap, sample, NULL);
}
