/* The address space of each process, and of the kernel, over time. All zeros is an empty set. */
#pragma once

#include "base/int_map.h"
#include "machine/history.h"
#include "machine/maps.h"

struct space_version {
	moment since;
	const struct maps *maps;
	const struct maps *before_exec;
};

typedef VECTOR(struct space_version) space_history;

struct spaces {
	struct arena arena;
	space_history kernel;
	struct int_map index_by_pid;
	VECTOR(space_history) processes;
};

void spaces_deinit(struct spaces *spaces);

/* Holds until the next call. */
space_history *spaces_process(struct spaces *spaces, s32 pid);

/* The latest version; an empty one if there is none. */
struct space_version space_now(const space_history *space);
struct space_version space_at(const space_history *space, moment when, struct validity *validity);

void spaces_map(struct spaces *spaces, space_history *space, const struct mapping *mapping,
		moment when);

/* Starts the process afresh, with its parent's mappings or with none. See maps_fork(). */
void spaces_fork(struct spaces *spaces, s32 parent_pid, s32 pid, const struct dso *heir,
		 moment when);
void spaces_clear(struct spaces *spaces, s32 pid, moment when);

void spaces_exec(struct spaces *spaces, s32 pid, moment when);
