#include "output/script/script.h"

#include "output/script/script_code.h"
#include "profile/branches/branch_kinds.h"
#include "profile/trace/trace_text.h"

#include <linux/perf_event.h>
#include <stdalign.h>

#define COMM_WIDTH 16
#define ID_WIDTH 7
#define CPU_DIGITS 3
#define MISC_WIDTH 6
#define PERIOD_WIDTH 10
#define MICROSECOND_WIDTH 12
#define NANOSECOND_WIDTH 15

/* How the samples of one event are printed. */
struct event_style {
	u32 fields;
	bool shows_stacks;
	bool faults; /* so its data address is worth a name */
	struct text label;
};

struct printer {
	alignas(64) struct text out;	     /* a cache line each */
	VECTOR(struct frame_printer) frames; /* one for each set of fields */
};

struct script {
	struct writer *writer;
	const struct namer *namer;
	const struct script_style *style;
	struct stack_naming naming;
	struct trace_printer *tracepoints;
	VECTOR(struct event_style) events;
	u64 time_origin; /* unless times are absolute; then there is only one worker */
	struct printer printers[WORKER_LIMIT];
};

/* One sample that is being printed. */
struct entry {
	struct script *script;
	unsigned worker;
	struct text *out;
	struct replayer *replayer;
	const struct sample *sample;
	const struct event_style *event;
};

static bool has(const struct entry *entry, enum script_field field)
{
	return entry->event->fields & BIT(field);
}

static const struct machine *machine_of(const struct entry *entry)
{
	return &entry->script->namer->scan->recordings.items[0]->machine;
}

static void add_number(struct text *out, u64 value, size_t width)
{
	const size_t start = out->count;

	text_add_decimal(out, value, 1);
	text_align_right(out, start, width);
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
		text_add_char(out, " KUHGg  "[sample->mode]);
		text_repeat(out, ' ', MISC_WIDTH - 1);
	}
	if (has(entry, SCRIPT_TIME))
		add_time(entry);
	if (has(entry, SCRIPT_PERIOD)) {
		add_number(out, sample->period, PERIOD_WIDTH);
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
		add_number(out, sample->details->weight, SCRIPT_NUMBER_WIDTH);
	if (has(entry, SCRIPT_INS_LAT))
		add_number(out, sample->details->instruction_latency, SCRIPT_NUMBER_WIDTH);
	if (has(entry, SCRIPT_RETIRE_LAT))
		add_number(out, sample->details->third_weight, SCRIPT_NUMBER_WIDTH);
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

static void add_tail(const struct entry *entry)
{
	const struct sample_details *details = entry->sample->details;
	struct text *out = entry->out;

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

static void add_entry(const struct entry *entry)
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

static void print_batch(void *context, unsigned worker, u64 turn, struct replayer *replayer)
{
	struct script *script = context;
	struct printer *printer = &script->printers[worker];
	struct entry entry = {
		.script = script, .worker = worker, .out = &printer->out, .replayer = replayer
	};

	while (!script->writer->failure && (entry.sample = replayer_next(replayer))) {
		const u32 index = entry.sample->event->index;

		/* Only a file that has changed since the scan can have further events. */
		entry.event = index < script->events.count ? &script->events.items[index] : NULL;
		if (entry.event && entry.event->fields)
			add_entry(&entry);
	}
	writer_flush_in_turn(script->writer, turn, &printer->out);
}

static bool counts_faults(const struct event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_PAGE_FAULTS ||
						    attr->config == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
						    attr->config == PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

static void describe_events(struct script *script)
{
	const struct scan *scan = script->namer->scan;
	size_t widest = 0;

	vector_for_each(event, &scan->events)
		widest = MAX(widest, escaped_length((*event)->name));
	vector_for_each(event, &scan->events) {
		struct event_style style = {
			.fields = script_fields_of(&script->style->fields, *event),
			.shows_stacks = script_shows_stacks(&script->style->fields, *event),
			.faults = counts_faults(&(*event)->attr),
		};

		text_add_escaped(&style.label, (*event)->name);
		text_align_right(&style.label, 0, widest);
		text_add(&style.label, ": ");
		vector_push(&script->events, style);
	}
}

struct key_needs script_needs(const struct script_style *style, const struct event_list *events)
{
	struct key_needs needs = { 0 };

	vector_for_each(event, &events->all) {
		const u32 fields = script_fields_of(&style->fields, *event);
		const bool lines = fields & BIT(SCRIPT_SRCLINE);

		if (fields & BIT(SCRIPT_SYM))
			key_needs_add(&needs, &key_symbol.needs);
		if (fields & BIT(SCRIPT_DATA_SRC))
			needs.facets.first |= BIT(FACET_DATA_SOURCE);
		if (lines)
			key_needs_add(&needs, &key_srcline.needs);
		/* Source is looked up in bulk, so all frames have to be known beforehand. */
		if (script_shows_stacks(&style->fields, *event) && (lines || style->inline_frames))
			needs.facets.exact |= BIT(FACET_STACK);
	}
	return needs;
}

struct unwind_counts write_script(struct writer *writer, struct scan *scan, struct namer *namer,
				  struct input *input, const struct replay_options *options,
				  const struct script_style *style)
{
	const struct stack_naming naming = {
		.inline_frames = style->inline_frames,
		.lines = script_needs(style, &input->header.events).lines,
		.hide_unresolved = options->hide_unresolved,
	};
	struct script script = {
		.writer = writer, .namer = namer, .style = style, .naming = naming
	};
	struct replay_options replay = *options;

	look_up_frames(namer, &naming, options->workers);
	describe_events(&script);
	script.tracepoints = trace_printer_create(scan, namer, options->workers);
	if (style->time_base != TIME_ABSOLUTE)
		replay.workers = 1;
	writer_restart(writer);

	const struct unwind_counts counts = replay_run(namer, input, &replay, print_batch, &script);
	for (unsigned worker = 0; worker < replay.workers; worker++) {
		text_deinit(&script.printers[worker].out);
		vector_for_each(frames, &script.printers[worker].frames)
			frame_printer_deinit(frames);
		vector_deinit(&script.printers[worker].frames);
	}
	vector_for_each(event, &script.events)
		text_deinit(&event->label);
	vector_deinit(&script.events);
	trace_printer_destroy(script.tracepoints);
	return counts;
}
