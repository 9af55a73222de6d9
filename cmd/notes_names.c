/* The note on samples that have no name: how many, where, why, and what would mend it. */
#include "notes.h"

#include "output/percent.h"

#define NOTABLE_SHARE 1.0

void note_missing_names(const struct analysis *analysis, struct pool *notes)
{
	const struct scan *scan = &analysis->scan;
	const u64 *unnamed = analysis->profile.unnamed_samples;
	u64 all = 0, missing = 0;
	size_t worst = 0;

	for (size_t event = 0; event < scan->events.count; event++)
		all += analysis->profile.totals[event].unfiltered.samples;
	for (size_t dso = 0; dso < scan->dsos.all.count; dso++) {
		missing += unnamed[dso];
		worst = unnamed[dso] > unnamed[worst] ? dso : worst;
	}
	if (percent_of(missing, all) >= NOTABLE_SHARE)
		add_note(notes, "%.1f%% of samples have no name, most of them in %s",
			 percent_of(missing, all), scan->dsos.all.items[worst]->path);
}
