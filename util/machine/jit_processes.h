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
	struct int_map latest; /* the id of a DSO, by pid; it may be of an earlier process */
};

void jit_processes_deinit(struct jit_processes *processes);

void jit_processes_start(struct jit_processes *processes, s32 pid, u64 time);
void jit_processes_end(struct jit_processes *processes, s32 pid);

/* Of the process that has the pid now; NULL unless jit_processes_dso() has made one. */
struct dso *jit_processes_find(const struct jit_processes *processes, s32 pid);
struct dso *jit_processes_dso(struct jit_processes *processes, s32 pid);

/* A process announces a jitdump by mapping it. One with several runtimes has several. */
void jit_processes_announce(struct jit_processes *processes, s32 pid, const struct dso *dump);
