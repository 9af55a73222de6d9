/* The steps from settings to a profile, for every command that needs one. */
#pragma once

#include "console/stopwatch.h"
#include "settings/settings.h"

struct analysis {
	struct settings *settings;
	struct stopwatch *watch;
	struct scan scan;
	struct column_request request; /* what `columns` was made from */
	struct columns columns;
	struct profile_options options;
	struct pattern default_parent;
	struct namer namer;
	struct profile profile;
	bool shows_only_named; /* so code without names needs no note */
};

/*
 * Opens the recordings; with none, the default input. Call analysis_deinit() whatever the result.
 */
MUST_CHECK struct error *analysis_open(struct analysis *analysis, struct settings *settings,
				       const string_vector *inputs, struct stopwatch *watch);

/* Settles `columns` and `options` from the settings and from what the recordings hold. */
MUST_CHECK struct error *analysis_plan(struct analysis *analysis);

/* Scans for the profile and for `further` needs, and builds it. Fails if there are no samples. */
MUST_CHECK struct error *analysis_build(struct analysis *analysis, struct key_needs further);

/* Opens, plans and builds. */
MUST_CHECK struct error *analysis_run(struct analysis *analysis, struct settings *settings,
				      const string_vector *inputs, struct stopwatch *watch);

void analysis_deinit(struct analysis *analysis);

/* For a program about to end, which frees all at once. Debug builds tidy up, to reveal leaks. */
void analysis_abandon(struct analysis *analysis);
