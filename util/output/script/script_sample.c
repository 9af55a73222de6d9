#include "output/script/script_sample.h"

#include "base/escape.h"
#include "output/register_names.h"
#include "profile/scan/branch_kinds.h"

#define COMM_WIDTH 16
#define ID_WIDTH 7
#define CPU_DIGITS 3
#define MISC_WIDTH 6
#define MODE_LETTERS " KUHGg  " /* by enum cpu_mode */
#define PERIOD_WIDTH 10
#define MICROSECOND_WIDTH 12
#define NANOSECOND_WIDTH 15

static bool has(const struct entry *entry, enum script_field field)
{
	return entry->event->fields & BIT(field);
}

static const struct machine *machine_of(const struct entry *entry)
{
	return &entry->script->namer->scan->recordings.items[0]->machine;
}

static void add_signed(struct text *out, s32 value, unsigned digits)
{
	if (value < 0)
		text_printf(out, "%0*" PRId32, (int)digits, value);
	else
		text_add_decimal(out, value, digits);
}

static void add_comm(const struct entry *entry)
{
	const size_t start = entry->out->count;

	text_add_escaped(entry->out, replayer_comm(entry->replayer));
	text_align_right(entry->out, start, entry->event->shows_stacks ? 0 : COMM_WIDTH);
	text_add_char(entry->out, ' ');
}

static void add_ids(const struct entry *entry)
{
	struct text *out = entry->out;
	const size_t start = out->count;

	add_signed(out, has(entry, SCRIPT_PID) ? entry->sample->pid : entry->sample->tid, 1);
	text_align_right(out, start, ID_WIDTH);
	if (has(entry, SCRIPT_PID) && has(entry, SCRIPT_TID)) {
		text_add_char(out, '/');

		const size_t end = out->count + ID_WIDTH;
		add_signed(out, entry->sample->tid, 1);
		text_repeat(out, ' ', (ptrdiff_t)end - (ptrdiff_t)out->count);
	}
	text_add_char(out, ' ');
}

static void add_time(const struct entry *entry)
{
	struct script *script = entry->script;
	const bool nanoseconds = script->namer->options.nanoseconds;
	const size_t start = entry->out->count;
	u64 time = entry->sample->time;

	if (script->style->time_base != TIME_ABSOLUTE) {
		const u64 origin = script->time_origin ?: time;

		script->time_origin =
			script->style->time_base == TIME_FROM_PREVIOUS ? time : origin;
		time -= MIN(origin, time);
	}
	text_add_seconds(entry->out, time, nanoseconds);
	text_align_right(entry->out, start, nanoseconds ? NANOSECOND_WIDTH : MICROSECOND_WIDTH);
	text_add(entry->out, ": ");
}

static void add_head(const struct entry *entry)
{
	const struct sample *sample = entry->sample;
	struct text *out = entry->out;

	if (has(entry, SCRIPT_COMM))
		add_comm(entry);
	if (has(entry, SCRIPT_PID) || has(entry, SCRIPT_TID))
		add_ids(entry);
	if (has(entry, SCRIPT_CPU)) {
		text_add_char(out, '[');
		add_signed(out, sample->cpu, CPU_DIGITS);
		text_add(out, "] ");
	}
	if (has(entry, SCRIPT_MISC)) {
		text_add_char(out, MODE_LETTERS[sample->mode]);
		text_repeat(out, ' ', MISC_WIDTH - 1);
	}
	if (has(entry, SCRIPT_TIME))
		add_time(entry);
	if (has(entry, SCRIPT_PERIOD)) {
		text_add_decimal_right(out, sample->period, PERIOD_WIDTH);
		text_add_char(out, ' ');
	}
	if (has(entry, SCRIPT_EVENT))
		text_append(out, entry->event->label.items, entry->event->label.count);
}

static void add_data_source(const struct entry *entry)
{
	const struct point point = replayer_point(entry->replayer);

	text_add_script_address(entry->out, entry->sample->details->data_source);
	text_add_char(entry->out, ' ');
	text_add_access(entry->out,
			&(struct cell){ .namer = entry->script->namer, .point = &point });
}

static void add_data(const struct entry *entry)
{
	const struct sample *sample = entry->sample;
	struct text *out = entry->out;

	if (has(entry, SCRIPT_TRACE))
		text_add_escaped(
			out, trace_printer_text(entry->script->tracepoints, sample, entry->worker)
				     ?: "");
	if (has(entry, SCRIPT_ADDR))
		text_add_script_address(out, sample->address);
	if (has(entry, SCRIPT_ADDR) && entry->event->faults) {
		const struct place place = replayer_place_of(entry->replayer, sample->address);

		text_add_script_place(out, entry->script->namer, &place,
				      entry->event->fields & ~BIT(SCRIPT_SRCLINE));
	}
	if (has(entry, SCRIPT_DATA_SRC))
		add_data_source(entry);
	if (has(entry, SCRIPT_WEIGHT))
		text_add_decimal_right(out, sample->details->weight, SCRIPT_NUMBER_WIDTH);
	if (has(entry, SCRIPT_INS_LAT))
		text_add_decimal_right(out, sample->details->instruction_latency,
				       SCRIPT_NUMBER_WIDTH);
	if (has(entry, SCRIPT_RETIRE_LAT))
		text_add_decimal_right(out, sample->details->third_weight, SCRIPT_NUMBER_WIDTH);
	if (has(entry, SCRIPT_CGROUP)) {
		text_add_char(out, ' ');
		text_add_escaped(out, machine_cgroup(machine_of(entry), sample->details->cgroup)
					      ?: "unknown");
	}
}

static void add_own_place(const struct entry *entry)
{
	const struct namer *namer = entry->script->namer;
	struct place place = replayer_place(entry->replayer);

	if (has(entry, SCRIPT_SRCLINE))
		place.source = namer_source(namer, place.dso, place.address).frames;
	text_add_char(entry->out, ' ');
	text_add_script_address(entry->out, entry->sample->ip);
	text_add_script_place(entry->out, namer, &place, entry->event->fields);
}

static void add_branch_end(const struct entry *entry, u64 address)
{
	const struct namer *namer = entry->script->namer;
	const bool is_named = !has(entry, SCRIPT_BRSTACK);
	const struct place place = is_named || has(entry, SCRIPT_DSO)
					   ? replayer_place_of(entry->replayer, address)
					   : (struct place){ 0 };

	if (is_named) {
		text_add_script_symbol(entry->out, namer, &place, BIT(SCRIPT_SYMOFF));
	} else {
		text_add(entry->out, "0x");
		text_add_hex(entry->out, address, 1);
	}
	text_add_script_dso(entry->out, namer, &place, entry->event->fields);
	text_add_char(entry->out, '/');
}

static void add_branch_flags(const struct entry *entry, u64 flags)
{
	struct text *out = entry->out;

	text_add(out, flags & BRANCH_PREDICTED ? "P" : flags & BRANCH_MISPREDICTED ? "M" : "-");
	text_add(out, flags & BRANCH_IN_TRANSACTION ? "/X" : "/-");
	text_add(out, flags & BRANCH_ABORT ? "/A/" : "/-/");
	text_add_decimal(out, BRANCH_CYCLES(flags), 1);
	text_add_char(out, '/');
	text_add(out, branch_type_name(flags, machine_of(entry)->header->elf_machine));
	text_add_char(out, '/');
	text_add(out, branch_speculation_name(flags) ?: "-");
	text_add_char(out, ' ');
}

static void add_branches(const struct entry *entry)
{
	const struct branches *branches = &entry->sample->details->branches;

	for (size_t i = 0; i < branches->count; i++) {
		if (has(entry, SCRIPT_BRSTACK) ||
		    (!i && entry->event->fields & ~(BIT(SCRIPT_BRSTACKSYM) | BIT(SCRIPT_DSO))))
			text_add_char(entry->out, ' ');
		add_branch_end(entry, branches->items[i].from);
		add_branch_end(entry, branches->items[i].to);
		add_branch_flags(entry, branches->items[i].flags);
	}
}

static void add_registers(const struct entry *entry, const struct registers *registers)
{
	const unaligned_u64 *value = registers->values;
	struct text *out = entry->out;

	if (!registers->abi)
		return;
	text_add(out, " ABI:");
	text_add_decimal(out, registers->abi, 1);
	text_add_char(out, ' ');
	for (u64 rest = registers->mask; rest; rest &= rest - 1) {
		const size_t start = out->count;

		text_add_register_name(out, machine_of(entry)->header->elf_machine,
				       __builtin_ctzll(rest));
		text_align_right(out, start, REGISTER_NAME_WIDTH);
		text_add(out, ":0x");
		text_add_hex(out, *value++, 1);
		text_add_char(out, ' ');
	}
}

static void add_tail(const struct entry *entry)
{
	const struct sample_details *details = entry->sample->details;
	struct text *out = entry->out;

	if (has(entry, SCRIPT_IREGS))
		add_registers(entry, &details->interrupt_registers);
	if (has(entry, SCRIPT_UREGS))
		add_registers(entry, &details->user_registers);
	if (has(entry, SCRIPT_BRSTACK) || has(entry, SCRIPT_BRSTACKSYM))
		add_branches(entry);
	if (has(entry, SCRIPT_PHYS_ADDR))
		text_add_script_address(out, details->physical_address);
	if (has(entry, SCRIPT_DATA_PAGE_SIZE)) {
		text_add_char(out, ' ');
		text_add_page_size(out, details->data_page_size);
	}
	if (has(entry, SCRIPT_CODE_PAGE_SIZE)) {
		text_add_char(out, ' ');
		text_add_page_size(out, details->code_page_size);
	}
	text_add_char(out, '\n');
}

static struct frame_printer *frame_printer_for(const struct entry *entry)
{
	struct printer *printer = &entry->script->printers[entry->worker];

	vector_for_each(frames, &printer->frames)
		if (frames->fields == entry->event->fields)
			return frames;
	vector_push(&printer->frames, (struct frame_printer){ .namer = entry->script->namer,
							      .naming = &entry->script->naming,
							      .fields = entry->event->fields });
	return &vector_last(&printer->frames);
}

void script_add_entry(const struct entry *entry)
{
	add_head(entry);
	add_data(entry);
	if (entry->event->shows_stacks) {
		text_add_char(entry->out, '\n');
		text_add_script_frames(entry->out, frame_printer_for(entry),
				       replayer_frames(entry->replayer));
	} else if (has(entry, SCRIPT_IP)) {
		add_own_place(entry);
	}
	add_tail(entry);
}
