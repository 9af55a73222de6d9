/* Which fields `script` prints for the samples of each event: the meaning of its -F. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "session/format/event.h"

/* In the order in which they are printed. */
enum script_field {
	SCRIPT_COMM,
	SCRIPT_PID,
	SCRIPT_TID,
	SCRIPT_CPU,
	SCRIPT_MISC,
	SCRIPT_TIME,
	SCRIPT_PERIOD,
	SCRIPT_EVENT,
	SCRIPT_TRACE,
	SCRIPT_ADDR,
	SCRIPT_DATA_SRC,
	SCRIPT_WEIGHT,
	SCRIPT_INS_LAT,
	SCRIPT_RETIRE_LAT,
	SCRIPT_CGROUP,
	SCRIPT_IP,
	SCRIPT_SYM,
	SCRIPT_SYMOFF,
	SCRIPT_DSO,
	SCRIPT_DSOFF,
	SCRIPT_SRCLINE,
	SCRIPT_IREGS,
	SCRIPT_UREGS,
	SCRIPT_BRSTACK,
	SCRIPT_BRSTACKSYM,
	SCRIPT_PHYS_ADDR,
	SCRIPT_DATA_PAGE_SIZE,
	SCRIPT_CODE_PAGE_SIZE,
	SCRIPT_FIELD_COUNT,
};

enum event_class {
	CLASS_HARDWARE,
	CLASS_SOFTWARE,
	CLASS_TRACEPOINT,
	CLASS_RAW,
	CLASS_BREAKPOINT,
	CLASS_OTHER,
	CLASS_COUNT,
};

/* Sets of fields, as bits. */
struct field_choice {
	bool replaces_default;
	u32 added, removed;
};

/* All zeros is the default. */
struct script_fields {
	struct field_choice by_class[CLASS_COUNT];
	bool hides_stacks;
};

/* `[CLASS:]FIELD,...`, or with `+` or `-` before each field to change what is chosen so far. */
MUST_CHECK struct error *script_fields_parse(struct script_fields *fields, const char *text);

/* Fails if a field that the user named could not be printed for any of the events. */
MUST_CHECK struct error *script_fields_check(const struct script_fields *fields,
					     const struct event_list *events);

/* As bits. Those that the event did not record are left out. */
u32 script_fields_of(const struct script_fields *fields, const struct event *event);

/* Whether the event's samples are printed with a frame on each line. */
bool script_shows_stacks(const struct script_fields *fields, const struct event *event);
