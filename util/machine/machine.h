/* What ran on the recorded machine, and what was mapped where, at every moment. */
#pragma once

#include "base/workers.h"
#include "machine/catalog.h"
#include "machine/parallelism.h"
#include "machine/spaces.h"
#include "machine/threads.h"
#include "session/input/input.h"

/* What a sample saw of its thread. */
struct task {
	struct validity valid;
	s32 pid, tid;
	u32 thread;	      /* index into machine->threads.all */
	u32 comm;	      /* for threads_comm() */
	u32 cgroup_namespace; /* for threads_namespace() */
	const char *name;     /* the same, as far as it is known yet; else NULL */
	const struct maps *user;
	const struct maps *before_exec; /* the old program, whose frames a sample in execve has */
	const struct maps *kernel;
	const struct origin *origin;
};

/* What a counter had counted for a thread when that ended. */
struct thread_count {
	s32 pid, tid;
	u32 event;
	u64 value;
};

/* While a recording is being read, use only the functions. Then any thread may read it all. */
struct machine {
	pthread_mutex_t lock;
	const struct header *header;
	struct origin origin;
	struct catalog catalog;
	struct threads threads;
	struct spaces spaces;
	struct parallelism parallelism; /* kept only after parallelism_start() */
	VECTOR(struct thread_count) thread_counts;
	struct int_map cgroup_names; /* from id to an id in the DSO table's pool */
};

void machine_init(struct machine *machine, const struct input *input, struct dso_table *dsos);
void machine_deinit(struct machine *machine);

/* Takes records in the order in which they take effect. */
void machine_apply(struct machine *machine, const struct record *records, size_t count);

/* Call it after the last record and the last machine_task(). */
void machine_finish(struct machine *machine);

/* All records of the moment's batch must have been applied. Any thread may call this. */
struct task machine_task(struct machine *machine, s32 pid, s32 tid, moment when);

/* Likewise. Sets `*valid` to the moments that give the same answer. */
u32 machine_parallelism(struct machine *machine, moment when, struct validity *valid);

/* NULL if no record named it. */
const char *machine_cgroup(const struct machine *machine, u64 id);
