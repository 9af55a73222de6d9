#include "machine/jit_processes.h"

#include <stdio.h>

/* Further ones of a process are ignored, since each address is looked up in all. */
#define DUMP_LIMIT 64

void jit_processes_deinit(struct jit_processes *processes)
{
	int_map_deinit(&processes->starts);
	int_map_deinit(&processes->latest);
	int_map_deinit(&processes->latest_generator);
}

static u64 start_of(const struct jit_processes *processes, s32 pid)
{
	const u64 *time = int_map_find(&processes->starts, pid);

	return time ? *time : 0;
}

static struct dso *latest_of(const struct jit_processes *processes, s32 pid)
{
	const u64 *id = int_map_find(&processes->latest, pid);

	return id ? processes->dsos->all.items[*id] : NULL;
}

void jit_processes_start(struct jit_processes *processes, s32 pid, u64 time)
{
	*int_map_at(&processes->starts, pid, 0) = time;
}

void jit_processes_end(struct jit_processes *processes, s32 pid)
{
	struct dso *dso = latest_of(processes, pid);

	if (dso && dso->fate == PROCESS_RUNNING)
		dso->fate = PROCESS_ENDED;
}

/* Of the process that has the pid now, or NULL. */
static struct dso *current_of(const struct jit_processes *processes, s32 pid)
{
	struct dso *dso = latest_of(processes, pid);

	return dso && dso->process_start == start_of(processes, pid) ? dso : NULL;
}

static struct dso *add_dso(struct jit_processes *processes, s32 pid, const struct dso *ancestor)
{
	char name[sizeof("[JIT] tid -2147483648")], path[sizeof("/tmp/perf--2147483648.map")];

	snprintf(name, sizeof(name), "[JIT] tid %" PRId32, pid);
	snprintf(path, sizeof(path), "/tmp/perf-%" PRId32 ".map", pid);

	struct dso *dso = dso_table_add(processes->dsos,
					&(struct dso){ .kind = DSO_JIT,
						       .name = name,
						       .path = path,
						       .origin = processes->origin,
						       .pid = pid,
						       .ancestor = ancestor,
						       .process_start = start_of(processes, pid) });
	*int_map_at(&processes->latest, pid, 0) = dso->id;
	return dso;
}

const struct dso *jit_processes_fork(struct jit_processes *processes, s32 parent_pid, s32 pid,
				     u64 time)
{
	const struct dso *ancestor = current_of(processes, parent_pid);

	jit_processes_start(processes, pid, time);
	return ancestor ? add_dso(processes, pid, ancestor) : NULL;
}

struct dso *jit_processes_dso(struct jit_processes *processes, s32 pid)
{
	struct dso *dso = current_of(processes, pid) ?: add_dso(processes, pid, NULL);
	u64 *generator = int_map_at(&processes->latest_generator, pid, dso->id);
	struct dso *earlier = processes->dsos->all.items[*generator];

	if (earlier != dso && earlier->fate == PROCESS_ENDED)
		earlier->fate = PROCESS_PID_REUSED;
	*generator = dso->id;
	return dso;
}

void jit_processes_announce(struct jit_processes *processes, s32 pid, const struct dso *dump)
{
	struct dso *jit = jit_processes_dso(processes, pid);
	const struct announced_dump added = { dump, jit->dumps };
	size_t count = 0;

	for (const struct announced_dump *known = jit->dumps; known; known = known->earlier)
		if (known->dso == dump || ++count == DUMP_LIMIT)
			return;
	jit->dumps = arena_copy(&processes->dsos->arena, &added, sizeof(added));
}
