/* The notes on samples without a sure name: how many, where, why, and what would mend it. */
#include "notes.h"

#include "output/percent.h"

#define NOTABLE_SHARE 1.0
#define CULPRITS_SHOWN 3
#define NO_KERNEL_NAMED "the recording does not say which kernel ran"
#define BRING_THE_FILES "use --symfs with its files, or --symfs / if ours are the same"

static const struct {
	const char *reason;
	const char *remedy; /* may be NULL */
} gaps[] = {
	[GAP_NONE] = { "no symbol covers these addresses" },
	[GAP_UNMAPPED] = { "no recorded mapping covers these addresses" },
	[GAP_MISSING] = { "missing", "supply a copy with --symfs or `perf buildid-cache -a`" },
	[GAP_UNREADABLE] = { "unreadable, or of an unknown format",
			     "check it, or supply a copy with --symfs" },
	[GAP_STRIPPED] = { "stripped", "install its debug symbols, or use --debuginfod" },
	[GAP_OTHER_DEBUG] = { "stripped, and its debug file is of another build",
			      "install the one that matches, or use --debuginfod" },
	[GAP_DAMAGED] = { "its symbol table is damaged",
			  "check it, its debug file and its copy in the build-id cache" },
	[GAP_REBUILT] = { "rebuilt or replaced, so not the file that ran",
			  "supply that one with --symfs, or record again" },
	[GAP_OTHER_HOST] = { "recorded on another host without a build id", BRING_THE_FILES },
	[GAP_UNKNOWN_HOST] = { "recorded without a build id, on a host that is not named",
			       BRING_THE_FILES },
	[GAP_SHARED_PATH] = { "one of several files at this path, whose builds cannot be told apart",
			      "put all of them in the build-id cache, or record with --buildid-mmap" },
	[GAP_NO_JIT_MAP] = { "no list of this generated code was found",
			     "have the runtime write a perf map or a jitdump" },
	[GAP_STALE_JIT_MAP] = { "written before its process began or after it ended",
				"record again, or use --symfs / if it is the right list" },
	[GAP_LOCAL_JIT_MAP] = { "not known to be recorded on this host, and the list here did not arrive with it",
				"use --symfs / if it is a copy from that host" },
	[GAP_OTHER_KERNEL] = { "recorded on another kernel or boot",
			       "supply its symbols with --kallsyms, -k or the build-id cache" },
	[GAP_UNKNOWN_KERNEL] = { NO_KERNEL_NAMED,
				 "if it is the running one, add --kallsyms /proc/kallsyms" },
	[GAP_UNKNOWN_VDSO] = { NO_KERNEL_NAMED },
	[GAP_KERNEL_OUTSIDE_ROOT] = { "--symfs has no copy of its symbols",
				      "add --kallsyms /proc/kallsyms, or --buildid-dir ~/.debug" },
	[GAP_KERNEL_RESTRICTED] = { "kernel addresses were hidden while recording",
				    "record as root, or with kernel.kptr_restrict=0" },
	[GAP_KALLSYMS_HIDDEN] = { "kallsyms shows only zeros",
				  "report as root, or use --kallsyms with a copy that root made" },
	[GAP_KALLSYMS_DAMAGED] = { "the copy of kallsyms is incomplete, or is not plain text",
				   "supply a whole one with --kallsyms" },
};

/* The event whose share is the largest, in the terms of the table's percentages. */
struct worst_event {
	u32 index;
	u64 total;
	double share;
};

static struct worst_event worst_event_in(const struct analysis *analysis,
					 const struct name_tally *tally)
{
	const size_t events = analysis->scan.events.count;
	AUTO_FREE u64 *sums = xcalloc(events, sizeof(*sums));
	struct worst_event worst = { 0 };

	name_tally_totals(tally, sums);
	for (u32 event = 0; event < events; event++) {
		const u64 total = profile_total(&analysis->profile, event).period;

		if (percent_of(sums[event], total) > worst.share)
			worst = (struct worst_event){ event, total,
						      percent_of(sums[event], total) };
	}
	return worst;
}

static void note_share(const struct scan *scan, struct worst_event worst, const char *predicate,
		       struct pool *notes)
{
	if (scan->events.count == 1)
		pool_printf(notes, "%.1f%% of the profile %s", worst.share, predicate);
	else
		pool_printf(notes, "%.1f%% of the profile of '%s' %s", worst.share,
			    scan->events.items[worst.index]->name, predicate);
}

/* Returns the reasons that it gave, as bits. */
static u64 note_culprits(const name_culprits *culprits, u64 total, struct pool *notes)
{
	u64 given = 0;

	for (size_t i = 0; i < MIN(culprits->count, CULPRITS_SHOWN); i++) {
		const struct name_culprit *culprit = &culprits->items[i];
		const char *remedy = given & BIT(culprit->gap) ? NULL : gaps[culprit->gap].remedy;
		const double share = percent_of(culprit->period, total);

		if (i && share < NOTABLE_SHARE)
			break;
		pool_printf(notes, "%6.1f%%  %s: %s%s%s", share, culprit->dso->path,
			    gaps[culprit->gap].reason, remedy ? "; " : "", remedy ?: "");
		given |= BIT(culprit->gap);
	}
	return given;
}

static void note_unnamed(const struct analysis *analysis, struct pool *notes)
{
	const struct name_tally *tally = &analysis->profile.unnamed;
	const struct worst_event worst = worst_event_in(analysis, tally);

	if (worst.share < NOTABLE_SHARE)
		return;

	name_culprits culprits = name_tally_culprits(tally, &analysis->scan, worst.index);
	note_share(&analysis->scan, worst, "has no symbol names:", notes);
	if (note_culprits(&culprits, worst.total, notes) &
		    (BIT(GAP_STRIPPED) | BIT(GAP_OTHER_DEBUG)) &&
	    analysis->settings->symbols.unnamed == UNNAMED_BY_ADDRESS &&
	    !analysis->settings->symbols.stable_names)
		pool_printf(notes,
			    "--group-unnamed=function gives stripped code a row for each function");
	vector_deinit(&culprits);
}

static void note_contested(const struct analysis *analysis, struct pool *notes)
{
	const struct worst_event worst = worst_event_in(analysis, &analysis->profile.contested);

	if (worst.share < NOTABLE_SHARE)
		return;
	note_share(&analysis->scan, worst,
		   "is in generated code whose addresses were reused, and has the latest name",
		   notes);
	pool_printf(notes,
		    "a jitdump, with `perf record -k mono` to a file, tells such code apart");
}

void note_missing_names(const struct analysis *analysis, struct pool *notes)
{
	if (!analysis->shows_only_named)
		note_unnamed(analysis, notes);
	note_contested(analysis, notes);
}
