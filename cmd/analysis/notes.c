#include "notes.h"

#include "base/escape.h"
#include "output/percent.h"
#include "settings/format.h"

void collect_damage(const struct scan *scan, struct pool *lines)
{
	vector_for_each(recording, &scan->recordings) {
		const struct input *input = &(*recording)->input;

		for (size_t i = 0; i < MIN(input->damage.count, DAMAGE_KEPT); i++) {
			const struct damage *damage = &input->damage.first[i];

			pool_printf(lines, "%s is damaged at offset %" PRIu64 ": %s",
				    input->streams.items[damage->position.stream].name,
				    damage->position.offset, damage->message);
		}
		if (input->damage.count > DAMAGE_KEPT)
			pool_printf(lines, "%s is damaged in %" PRIu64 " more places",
				    input_name(input), input->damage.count - DAMAGE_KEPT);
	}
}

enum status report_damage(const struct scan *scan)
{
	CLEANUP(pool_deinit) struct pool lines = { 0 };

	collect_damage(scan, &lines);
	vector_for_each(line, &lines.entries)
		say("%s", line->bytes);
	return lines.entries.count ? STATUS_DAMAGED : STATUS_DONE;
}

enum status fail_after_damage(const struct scan *scan, struct error *error)
{
	report_damage(scan);
	return fail(error);
}

static void note_losses(const struct analysis *analysis, struct pool *notes)
{
	const struct scan *scan = &analysis->scan;

	for (size_t event = 0; event < scan->events.count; event++) {
		const u64 lost = scan->lost_samples.items[event];
		const u64 kept = scan->recorded_samples.items[event];

		if (lost)
			pool_printf(
				notes,
				"%" PRIu64
				" samples of '%s' (%.2f%%) were lost while recording; a larger buffer (-m) or a lower frequency (-F) would keep them",
				lost, scan->events.items[event]->name,
				percent_of(lost, lost + kept));
		if (lost && scan->events.items[event]->reads_counters)
			pool_printf(
				notes,
				"as counters were read, the sample after each loss has the weight of all that was lost");
	}
}

const char *contents_besides_samples(const struct recording *recording)
{
	const u64 *records = recording->counts.records;

	if (records[RECORD_AUXTRACE])
		return "it holds a hardware trace, which `perf inject --itrace` turns into samples";
	if (records[RECORD_STAT] || recording->input.header.features[FEATURE_STAT].present)
		return "it holds the counts of `perf stat record`, which `perf stat report` shows";
	if (records[RECORD_SAMPLE])
		return "none of its sample records could be read";
	if (recording->input.header.features[FEATURE_DIR_FORMAT].present &&
	    recording->input.streams.count == 1)
		return "its files data.0, data.1 and so on are missing";
	if (recording->input.damage.count)
		return "there are none in what is left of it";
	return "it holds only records about tasks and mappings; record for longer, or more often with -F";
}

static void note_unread(const struct recording *recording, const struct settings *settings,
			struct pool *notes)
{
	const struct input_counts *counts = &recording->counts;

	if (!recording->samples.by_event.count)
		pool_printf(notes, "%s has no samples: %s", input_name(&recording->input),
			    contents_besides_samples(recording));
	if (counts->trace_bytes && !settings->no_itrace)
		pool_printf(
			notes,
			"%" PRIu64
			" bytes of hardware trace were not decoded; `perf inject --itrace` turns them into samples",
			counts->trace_bytes);
	if (counts->records[RECORD_THROTTLE] && settings->measures_noise)
		pool_printf(
			notes,
			"the kernel throttled sampling, so costs are too low; record with a lower frequency (-F)");
	if (settings->inspect.thread_counts && !recording->machine.thread_counts.count)
		pool_printf(
			notes,
			"--threads lists none: counts are read as a child thread ends, and none did");
	if (counts->unknown_records)
		pool_printf(notes, "%" PRIu64 " records of unknown types were skipped",
			    counts->unknown_records);
	if (counts->map_timeouts)
		pool_printf(notes,
			    "the recorder gave up listing the mappings of %" PRIu64
			    " processes, so some samples have no DSO; raise its --proc-map-timeout",
			    counts->map_timeouts);
}

static void note_missing_sources(const struct sources *sources, struct pool *notes)
{
	const struct dso *dso;
	const char *name;
	const struct dso *damaged = sources_damaged_dso(sources);

	if (damaged)
		pool_printf(
			notes,
			"the debug information of %s cannot all be read, so lines or inlined functions are missing",
			damaged->path);
	if (sources_missing_file(sources, &dso, &name))
		pool_printf(
			notes,
			"inlined functions of %s are not shown, since '%s' is missing or of another build; %s",
			dso->path, name,
			string_ends_with(name, ".dwo") ? "put it, or a .dwp, beside the binary"
						       : "install it, or use --debuginfod");
}

static void note_unmatched_filters(const struct profile *profile, struct pool *notes)
{
	static const char *const options[FILTER_KINDS] = {
		[FILTER_COMMS] = "--comms",
		[FILTER_DSOS] = "--dsos",
		[FILTER_SYMBOLS] = "--symbols",
		[FILTER_PIDS] = "--pid",
		[FILTER_TIDS] = "--tid",
		[FILTER_SUBSTRING] = "--symbol-filter",
		[FILTER_SOCKET] = "--socket-filter",
		[FILTER_PARALLELISM] = "--parallelism",
		[FILTER_PARENT] = "--exclude-other",
	};
	u64 samples = 0;

	for (size_t event = 0; event < profile->namer->scan->events.count; event++)
		samples += profile->totals[event].all.cost.samples;
	if (!samples) {
		pool_printf(notes, "no sample is left after --cpu, --time and --hide-unresolved");
		return;
	}

	/* The other filters are tried only on the tasks that those let through. */
	const u32 unmatched =
		profile->unmatched_filters & TASK_FILTERS ?: profile->unmatched_filters;
	const bool has_tasks = row_filter_kinds(profile->options.filter) & TASK_FILTERS;
	for (unsigned kind = 0; kind < FILTER_KINDS; kind++)
		if (unmatched & BIT(kind))
			pool_printf(notes, "%s matches no sample%s", options[kind],
				    has_tasks && !(BIT(kind) & TASK_FILTERS)
					    ? " of the chosen tasks"
					    : "");
	if (unmatched & BIT(FILTER_SYMBOLS) && profile->options.columns->children)
		pool_printf(notes, "--symbol-filter also finds callers and inlined functions");
	if (unmatched & BIT(FILTER_SUBSTRING) && profile->options.has_stacks &&
	    !profile_searches_rows(&profile->options))
		pool_printf(
			notes,
			"--symbol-filter finds callers and inlined functions only in a table with Children and symbols");
}

static void note_unshown_events(const struct analysis *analysis, struct pool *notes)
{
	const typeof(analysis->profile.tables) *tables = &analysis->profile.tables;

	if (format_of(analysis->settings) == FORMAT_FOLDED && tables->count &&
	    (tables->count > 1 || tables->items[0].events.count > 1))
		pool_printf(notes,
			    "folded stacks hold one event, here '%s'; --event chooses another",
			    analysis->scan.events.items[tables->items[0].events.items[0]]->name);
}

static void make_notes(const struct analysis *analysis, struct pool *notes)
{
	note_losses(analysis, notes);
	vector_for_each(recording, &analysis->scan.recordings)
		note_unread(*recording, analysis->settings, notes);
	note_missing_names(analysis, notes);
	note_missing_sources(analysis->namer.sources, notes);
	note_incomplete_stacks(&analysis->scan, notes);
	note_unmatched_filters(&analysis->profile, notes);
	note_unshown_events(analysis, notes);
}

void collect_notes(const struct analysis *analysis, struct pool *notes)
{
	CLEANUP(pool_deinit) struct pool raw = { 0 };

	make_notes(analysis, &raw);
	vector_for_each(line, &raw.entries) {
		AUTO_FREE char *escaped = escaped_copy(line->bytes);

		pool_intern(notes, escaped);
	}
}

enum status report_notes(const struct analysis *analysis)
{
	CLEANUP(pool_deinit) struct pool notes = { 0 };

	if (!analysis->settings->quiet)
		collect_notes(analysis, &notes);
	vector_for_each(line, &notes.entries)
		note("%s", line->bytes);
	return report_damage(&analysis->scan);
}
