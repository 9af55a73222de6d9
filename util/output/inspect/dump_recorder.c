/* The fields of the records that the recorder itself writes, in words. */
#include "base/escape.h"
#include "output/inspect/attr_text.h"
#include "output/inspect/dump_records.h"
#include "output/inspect/header_text.h"
#include "output/inspect/number_runs.h"

#define THREAD_NAME_SIZE 16

static void add_attr(struct text *out, struct described *it)
{
	text_add_attr(out, it->header, event_attr_take(&it->body));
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
	text_add_name_line(out, entry.path);
}

static void add_id_index(struct text *out, struct described *it)
{
	const u64 count = cursor_u64(&it->body);
	struct cursor entries =
		cursor_slice(&it->body, MIN(count, RECORD_SIZE_LIMIT) * 4 * sizeof(u64));
	const bool has_guests = cursor_left(&it->body) >= cursor_left(&entries) / 2;

	text_printf(out, " nr: %" PRIu64 "\n", count);
	while (cursor_left(&entries)) {
		text_add_by_layout(out, &entries, " ... id: %8u  idx: %8u  cpu: %8d  tid: %8d");
		text_add_by_layout(out, &it->body,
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

	text_add_by_layout(out, &it->body, "\n... id:    %8u\n... ");
	if (kind == EVENT_UPDATE_UNIT || kind == EVENT_UPDATE_NAME) {
		text_add(out, kind == EVENT_UPDATE_UNIT ? "unit:  " : "name:  ");
		text_add_escaped(out, cursor_string(&it->body));
	} else if (kind == EVENT_UPDATE_SCALE) {
		const union {
			u64 bits;
			double value;
		} scale = { cursor_u64(&it->body) };

		text_printf(out, "scale: %f", scale.value);
	} else if (kind == EVENT_UPDATE_CPUS) {
		text_add_cpu_map(out, &it->body);
	} else {
		text_add(out, "unknown type");
	}
	text_end_line(out);
}

static void add_time_conversion(struct text *out, struct described *it)
{
	if (cursor_left(&it->body) >= 3 * sizeof(u64))
		text_add_by_layout(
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

const struct record_text recorder_record_texts[RECORD_TYPE_END] = {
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
