#include "output/script/script.h"

#include "base/escape.h"
#include "output/script/script_sample.h"

#include <linux/perf_event.h>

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
			script_add_entry(&entry);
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

	replay.stop = &writer->failure;
	look_up_frames(namer, &naming, options->workers);
	describe_events(&script);
	vector_for_each(event, &script.events)
		replay.reads_stacks |= event->shows_stacks;
	script.tracepoints = trace_printer_create(scan, namer, options->workers);
	if (style->time_base != TIME_ABSOLUTE)
		replay.workers = 1;

	const struct unwind_counts counts = replay_run(namer, input, &replay, print_batch, &script);
	writer_end_turns(writer);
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
