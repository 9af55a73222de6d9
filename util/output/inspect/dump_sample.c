/* The fields of a sample, in words. */
#include "output/inspect/dump_text.h"
#include "output/register_names.h"
#include "profile/keys/key.h"
#include "profile/scan/branch_kinds.h"
#include "session/format/read_block.h"

#define BRANCH_RESERVED(flags) ((flags) >> 34)

static void add_line_with(struct text *out, const char *label, u64 value)
{
	text_add(out, label);
	text_add_decimal(out, value, 1);
	text_add_char(out, '\n');
}

static void add_line_with_hex(struct text *out, const char *label, u64 value, unsigned digits)
{
	text_add(out, label);
	text_add_hex(out, value, digits);
	text_add_char(out, '\n');
}

static void add_indexed(struct text *out, size_t index, u64 address)
{
	text_add(out, index < 10 ? ".....  " : "..... ");
	text_add_decimal(out, index, 1);
	text_add(out, ": ");
	text_add_hex(out, address, 16);
}

static void add_indexed_line(struct text *out, size_t index, u64 address)
{
	add_indexed(out, index, address);
	text_add_char(out, '\n');
}

void text_add_chain_entry(struct text *out, size_t index, u64 address)
{
	static const struct {
		u64 mark;
		const char *name;
	} marks[] = {
		{ CHAIN_HYPERVISOR, "HV" },
		{ CHAIN_KERNEL, "KERNEL" },
		{ CHAIN_USER, "USER" },
		{ CHAIN_GUEST, "GUEST" },
		{ CHAIN_GUEST_KERNEL, "GUEST_KERNEL" },
		{ CHAIN_GUEST_USER, "GUEST_USER" },
		{ CHAIN_USER_DEFERRED, "USER_DEFERRED" },
	};

	add_indexed(out, index, address);
	for (size_t i = 0; address >= CHAIN_MARKS && i < ARRAY_SIZE(marks); i++) {
		if (marks[i].mark != address)
			continue;
		text_add(out, " (PERF_CONTEXT_");
		text_add(out, marks[i].name);
		text_add_char(out, ')');
	}
	text_add_char(out, '\n');
}

/* The innermost function, then each call site. */
static void add_calls(struct text *out, size_t index, const struct branches *calls)
{
	if (calls->count)
		add_indexed_line(out, index++, calls->items[0].to);
	for (size_t i = 0; i < calls->count; i++)
		add_indexed_line(out, index++, calls->items[i].from);
}

static bool has_call_stack(const struct event *event)
{
	return event->attr.branch_sample_type & BRANCH_SAMPLE_CALL_STACK;
}

static void add_chain(struct text *out, const struct sample *sample)
{
	const struct words chain = sample->details->chain;
	const struct branches *calls = &sample->details->branches;
	size_t user = 0;

	while (user < chain.count && chain.items[user] != CHAIN_USER)
		user++;
	if (has_call_stack(sample->event) && calls->count && user < chain.count) {
		add_line_with(out, "... LBR call chain: nr:", user + 2 + calls->count);
		for (size_t i = 0; i <= user; i++)
			add_indexed_line(out, i, chain.items[i]);
		add_calls(out, user + 1, calls);
	}

	add_line_with(out, "... FP chain: nr:", chain.count);
	for (size_t i = 0; i < chain.count; i++)
		text_add_chain_entry(out, i, chain.items[i]);
	if (chain.count >= 2 && chain.items[chain.count - 2] == CHAIN_USER_DEFERRED)
		text_add(out, "...... (deferred)\n");
}

static void add_branch(struct text *out, size_t index, const struct branch *branch, u16 machine)
{
	const u64 flags = branch->flags;

	add_indexed(out, index, branch->from);
	text_add(out, " -> ");
	text_add_hex(out, branch->to, 16);
	text_add_char(out, ' ');
	text_add_decimal(out, BRANCH_CYCLES(flags), 1);
	text_add(out, " cycles ");
	text_add_char(out, flags & BRANCH_MISPREDICTED ? 'M' : ' ');
	text_add_char(out, flags & BRANCH_PREDICTED ? 'P' : ' ');
	text_add_char(out, flags & BRANCH_ABORT ? 'A' : ' ');
	text_add_char(out, flags & BRANCH_IN_TRANSACTION ? 'T' : ' ');
	text_add_char(out, ' ');
	text_add_hex(out, BRANCH_RESERVED(flags), 1);
	text_add_char(out, ' ');
	text_add(out, branch_type_name(flags, machine));
	text_add_char(out, ' ');
	text_add(out, branch_speculation_name(flags) ?: "");
	text_end_line(out);
}

static void add_branches(struct text *out, const struct sample *sample, u16 machine)
{
	const struct branches *branches = &sample->details->branches;

	if (has_call_stack(sample->event)) {
		add_line_with(out, "... branch callstack: nr:", branches->count + 1);
		add_calls(out, 0, branches);
	} else {
		add_line_with(out, "... branch stack: nr:", branches->count);
		for (size_t i = 0; i < branches->count; i++)
			add_branch(out, i, &branches->items[i], machine);
	}
	if (!branches->counters)
		return;
	add_line_with(out, "... branch stack counters: nr:", branches->count);
	for (size_t i = 0; i < branches->count; i++)
		add_indexed_line(out, i, branches->counters[i]);
}

static void add_registers(struct text *out, const char *kind, const struct registers *registers,
			  u16 machine)
{
	if (!registers->abi)
		return;
	text_add(out, kind);
	text_add_hex(out, registers->mask, 1);
	text_add(out, registers->abi == REGS_ABI_32   ? " ABI 32-bit\n"
		      : registers->abi == REGS_ABI_64 ? " ABI 64-bit\n"
						      : " ABI unknown\n");

	const unaligned_u64 *value = registers->values;
	for (u64 rest = registers->mask; rest; rest &= rest - 1) {
		text_add(out, ".... ");

		const size_t start = out->count;
		text_add_register_name(out, machine, __builtin_ctzll(rest));
		text_repeat(out, ' ', (ptrdiff_t)(start + REGISTER_NAME_WIDTH - out->count));
		add_line_with_hex(out, " 0x", *value++, 16);
	}
}

static void add_user_stack(struct text *out, const struct sample_details *details, const u8 *bytes)
{
	text_add(out, "... ustack: size ");
	text_add_decimal(out, cursor_left(&details->user_stack), 1);
	add_line_with_hex(out, ", offset 0x", details->user_stack.at - sizeof(u64) - bytes, 1);
}

static void add_weights(struct text *out, const struct sample_details *details, bool has_three)
{
	text_add(out, "... weight: ");
	text_add_decimal(out, details->weight, 1);
	if (has_three) {
		text_add(out, ",0x");
		text_add_hex(out, details->instruction_latency, 1);
		text_add(out, ",0x");
		text_add_hex(out, details->third_weight, 1);
	}
	text_add_char(out, '\n');
}

static void add_page_size(struct text *out, const char *label, u64 size)
{
	text_add(out, label);
	text_add_page_size(out, size);
	text_add_char(out, '\n');
}

static void add_counters(struct text *out, struct cursor bytes, u64 format)
{
	const struct read_block block = read_block_take(&bytes, format);

	text_add(out, "... sample_read:\n");
	if (format & READ_TIME_ENABLED)
		add_line_with_hex(out, "...... time enabled ", block.time_enabled, 16);
	if (format & READ_TIME_RUNNING)
		add_line_with_hex(out, "...... time running ", block.time_running, 16);
	if (format & READ_GROUP)
		add_line_with(out, ".... group nr ", block.count);
	for (size_t i = 0; i < block.count; i++) {
		const struct counter_value counter = read_block_counter(&block, i);

		text_add(out, "..... id ");
		text_add_hex(out, counter.id, 16);
		text_add(out, ", value ");
		text_add_hex(out, counter.value, 16);
		if (format & READ_LOST)
			add_line_with(out, ", lost ", counter.lost);
		else
			text_add_char(out, '\n');
	}
}

static void add_details(struct text *out, const struct sample *sample, const u8 *bytes, u16 machine)
{
	const struct sample_details *details = sample->details;
	const u64 fields = sample->event->attr.sample_type;

	if (fields & SAMPLE_CALLCHAIN)
		add_chain(out, sample);
	if (fields & SAMPLE_BRANCH_STACK)
		add_branches(out, sample, machine);
	add_registers(out, "... user regs: mask 0x", &details->user_registers, machine);
	add_registers(out, "... intr regs: mask 0x", &details->interrupt_registers, machine);
	if (fields & SAMPLE_STACK_USER)
		add_user_stack(out, details, bytes);
	if (fields & (SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT))
		add_weights(out, details, fields & SAMPLE_WEIGHT_STRUCT);
	if (fields & SAMPLE_DATA_SRC)
		add_line_with_hex(out, " . data_src: 0x", details->data_source, 1);
	if (fields & SAMPLE_PHYS_ADDR)
		add_line_with_hex(out, " .. phys_addr: 0x", details->physical_address, 1);
	if (fields & SAMPLE_DATA_PAGE_SIZE)
		add_page_size(out, " .. data page size: ", details->data_page_size);
	if (fields & SAMPLE_CODE_PAGE_SIZE)
		add_page_size(out, " .. code page size: ", details->code_page_size);
	if (fields & SAMPLE_TRANSACTION)
		add_line_with_hex(out, "... transaction: ", details->transaction, 1);
	if (fields & SAMPLE_READ)
		add_counters(out, details->read, sample->event->attr.read_format);
}

void text_add_sample_body(struct text *out, const struct header *header,
			  const struct sample *sample, const u8 *bytes)
{
	text_add(out, "(IP, 0x");
	text_add_hex(out, record_header_at(bytes, header->swap).misc, 1);
	text_add(out, "): ");
	text_add_signed(out, sample->pid);
	text_add_char(out, '/');
	text_add_signed(out, sample->tid);
	text_add(out, ": ");
	text_add_prefixed_hex(out, sample->ip, 1);
	text_add(out, " period: ");
	text_add_decimal(out, sample->period, 1);
	text_add(out, " addr: ");
	text_add_prefixed_hex(out, sample->address, 1);
	text_add_char(out, '\n');
	add_details(out, sample, bytes, header->elf_machine);
}
