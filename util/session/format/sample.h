/* A decoded sample. Its pointers lead into the record, and hold while it is being delivered. */
#pragma once

#include "session/format/event.h"
#include "session/format/moment.h"

struct words {
	const unaligned_u64 *items; /* in host byte order */
	size_t count;
};

struct branch {
	unaligned_u64 from;
	unaligned_u64 to;
	unaligned_u64 flags; /* BRANCH_*, in the bit order of a little-endian machine */
};

struct branches {
	const struct branch *items; /* newest first */
	size_t count;
	u64 hardware_index;	       /* UINT64_MAX if not recorded */
	const unaligned_u64 *counters; /* one for each branch, or NULL */
};

struct registers {
	u64 abi; /* 0: none were sampled; else REGS_ABI_32 or REGS_ABI_64 */
	u64 mask;
	const unaligned_u64 *values; /* one for each bit of the mask */
};

/* The fields that follow the fixed part. All zeros where the event lacks them. */
struct sample_details {
	struct cursor read; /* the READ block, undecoded */
	struct words chain; /* innermost first, with context marks; deferred frames joined on */
	const moment *chain_deferred_to; /* when those were taken; NULL if there are none */
	struct cursor raw;
	struct branches branches;
	struct registers user_registers;
	struct cursor user_stack; /* the valid part of the copy, from the user's stack pointer */
	u64 user_stack_capacity;  /* the size that the recorder had room for */
	u64 weight;
	u16 instruction_latency;
	u16 third_weight;
	u64 data_source;
	u64 transaction;
	struct registers interrupt_registers;
	u64 physical_address;
	u64 cgroup;
	u64 data_page_size;
	u64 code_page_size;
};

struct sample {
	moment when;
	u64 rank; /* orders all samples: by time, then by place in the input */
	const struct event *event;
	const struct sample_details *details; /* never NULL */
	u64 ip;
	u64 time; /* 0 if not recorded */
	u64 period;
	u64 address;
	s32 pid, tid, cpu; /* -1 if not recorded */
	u8 mode;	   /* enum cpu_mode */
};

/*
 * `number` counts the samples before this one. Ranks wrap round every three days, which can change
 * only the order of rows that tie in all else.
 */
static inline u64 sample_rank(moment when, u64 number)
{
	return when.time ? when.time << 16 | (u16)number : number;
}

/* Likewise for the branches of all samples; `age` is the index in the sample's own. */
static inline u64 branch_rank(const struct sample *sample, size_t age)
{
	const u64 rank = sample->rank;

	return (sample->when.time ? rank >> 16 << 8 | (u8)rank : rank) << 8 | (u8)age;
}

/* The register with perf's number `index`; false if it was not sampled. */
static inline bool registers_get(const struct registers *registers, unsigned index, u64 *value)
{
	if (!registers->abi || !(registers->mask & BIT(index)))
		return false;
	*value = registers->values[__builtin_popcountll(registers->mask & (BIT(index) - 1))];
	return true;
}

/* Of a SAMPLE record whose fixed part is whole; -1 if not recorded. */
static inline s32 sample_tid(const struct event *event, const u8 *record, bool swap)
{
	return event->sample.tid ? (s32)load_u32(record + event->sample.tid + sizeof(u32), swap)
				 : -1;
}

extern const struct sample_details no_details;

bool sample_decode_details(u8 *bytes, size_t size, bool swap, struct sample *sample,
			   struct sample_details *details);

/* Cuts the copy of the stack out of a decoded record of our byte order. Returns its new size. */
size_t sample_drop_stack_copy(u8 *record, size_t size, const struct sample_details *details);

/* How many of a SAMPLE record's bytes its fields take up; all, if they need more. */
size_t sample_fields_size(const struct event *event, const u8 *record, size_t size, bool swap);

/* Where sample_decode() has failed: decodes the fixed part alone, if that is whole and of use. */
bool sample_salvage(const struct event *event, u8 *record, size_t size, bool swap,
		    struct sample *sample);

/*
 * Decodes a SAMPLE record of `event`, all but `when` and `rank`. `layout` is the event's, or an
 * equal constant. Arrays of a foreign byte order are swapped in place. False if the record is
 * shorter than its fields.
 */
static ALWAYS_INLINE bool sample_decode(const struct event *event,
					const struct sample_layout layout, u8 *record, size_t size,
					bool swap, struct sample *restrict sample,
					struct sample_details *details)
{
	if (unlikely(size < layout.fixed_size))
		return false;

	sample->event = event;
	sample->details = &no_details;
	sample->mode = load_u16(record + 4, swap) & MISC_MODE_MASK;
	sample->ip = likely(layout.ip) ? load_u64(record + layout.ip, swap) : 0;
	sample->pid = likely(layout.tid) ? (s32)load_u32(record + layout.tid, swap) : -1;
	sample->tid = likely(layout.tid) ? (s32)load_u32(record + layout.tid + 4, swap) : -1;
	sample->time = likely(layout.time) ? load_u64(record + layout.time, swap) : 0;
	sample->address = layout.address ? load_u64(record + layout.address, swap) : 0;
	sample->cpu = layout.cpu ? (s32)load_u32(record + layout.cpu, swap) : -1;
	sample->period =
		likely(layout.period) ? load_u64(record + layout.period, swap) : event->attr.period;
	return !layout.has_details ||
	       sample_decode_details(record + layout.fixed_size, size - layout.fixed_size, swap,
				     sample, details);
}
