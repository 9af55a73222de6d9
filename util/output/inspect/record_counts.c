#include "output/inspect/record_counts.h"

#include "base/escape.h"

static void add_count(struct text *out, const char *name, u64 count)
{
	text_printf(out, "%20s events: %10" PRIu64, name, count);
}

static void add_line_unless_zero(struct text *out, const char *name, u64 count)
{
	if (!count)
		return;
	add_count(out, name, count);
	text_end_line(out);
}

static void add_share(struct text *out, const char *name, u64 count, u64 total)
{
	add_count(out, name, count);
	if (total)
		text_printf(out, "  (%4.1f%%)", percent_of(count, total));
	text_end_line(out);
}

static void add_types(struct text *out, const struct input_counts *counts, bool keep_empty)
{
	u64 total = counts->unknown_records;

	for (u32 type = 0; type < RECORD_TYPE_END; type++)
		total += counts->records[type];
	add_share(out, "TOTAL", total, 0);
	for (u32 type = 0; type < RECORD_TYPE_END; type++)
		if (record_type_name(type) && (counts->records[type] || keep_empty))
			add_share(out, record_type_name(type), counts->records[type], total);
	if (counts->unknown_records)
		add_share(out, "UNKNOWN", counts->unknown_records, total);
}

static void add_event(struct text *out, const struct event *event, u64 samples, u64 lost)
{
	text_add_escaped(out, event->name);
	text_add(out, " stats:\n");
	add_line_unless_zero(out, "SAMPLE", samples);
	add_line_unless_zero(out, "LOST_SAMPLES", lost);
	add_line_unless_zero(out, "LOST_SAMPLES (BPF)", event->dropped_samples);
}

void text_add_record_counts(struct text *out, const struct header *header,
			    const struct input_counts *records, const struct sample_counts *samples,
			    bool keep_empty)
{
	text_add(out, "\nAggregated stats:");
	if (header->features[FEATURE_AUXTRACE].present)
		text_add(
			out,
			" (excludes AUX area (e.g. instruction trace) decoded / synthesized events)");
	text_end_line(out);
	add_types(out, records, keep_empty);

	for (size_t index = 0; index < header->events.all.count; index++) {
		const struct event *event = header->events.all.items[index];
		const u64 count = sample_counts_of(samples, index);
		const u64 lost = event_losses(&header->events, event);

		if (count || lost || event->dropped_samples || keep_empty)
			add_event(out, event, count, lost);
	}
}
