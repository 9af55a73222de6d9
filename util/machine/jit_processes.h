/*
 * The DSO_JIT of each process. Its lists of generated code are named after its pid, so they are
 * judged by when it lived.
 */
#pragma once

#include "base/int_map.h"
#include "machine/dso.h"

struct jit_processes {
	struct dso_table *dsos;
	const struct origin *origin;
	struct int_map starts; /* the time of the latest fork or exec, by pid */
	/* The ids of DSOs, by pid. Either may be of an earlier process. */
	struct int_map latest;
	struct int_map latest_generator; /* that has mapped code itself, rather than inherited it */
};

void jit_processes_deinit(struct jit_processes *processes);

void jit_processes_start(struct jit_processes *processes, s32 pid, u64 time);
void jit_processes_end(struct jit_processes *processes, s32 pid);

/* Starts the child. If the parent has a DSO, the child gets one too, which is returned. */
const struct dso *jit_processes_fork(struct jit_processes *processes, s32 parent_pid, s32 pid,
				     u64 time);

/* For a process that maps memory for generated code. */
struct dso *jit_processes_dso(struct jit_processes *processes, s32 pid);

/* A process announces a jitdump by mapping it. One with several runtimes has several. */
void jit_processes_announce(struct jit_processes *processes, s32 pid, const struct dso *dump);
