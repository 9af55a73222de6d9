#include "machine/spaces.h"

void spaces_deinit(struct spaces *spaces)
{
	vector_for_each(space, &spaces->processes)
		vector_deinit(space);
	vector_deinit(&spaces->processes);
	vector_deinit(&spaces->kernel);
	int_map_deinit(&spaces->index_by_pid);
	arena_deinit(&spaces->arena);
}

space_history *spaces_process(struct spaces *spaces, s32 pid)
{
	const u64 index = *int_map_at(&spaces->index_by_pid, (u32)pid, spaces->processes.count);

	if (index == spaces->processes.count)
		vector_push(&spaces->processes, (space_history){ 0 });
	return &spaces->processes.items[index];
}

struct space_version space_now(const space_history *space)
{
	return space->count ? vector_last(space) : (struct space_version){ 0 };
}

struct space_version space_at(const space_history *space, moment when, struct validity *validity)
{
	const struct space_version *version = history_at(space, when, validity);

	return version ? *version : (struct space_version){ 0 };
}

void spaces_map(struct spaces *spaces, space_history *space, const struct mapping *mapping,
		moment when)
{
	struct space_version version = space_now(space);

	version.since = when;
	version.maps = maps_add(&spaces->arena, version.maps, mapping);
	vector_push(space, version);
}

void spaces_fork(struct spaces *spaces, s32 parent_pid, s32 pid, const struct dso *heir,
		 moment when)
{
	space_history *parent = spaces_process(spaces, parent_pid);
	const struct maps *maps =
		parent->count ? maps_fork(&spaces->arena, &vector_last(parent).maps, heir) : NULL;
	space_history *child = spaces_process(spaces, pid);

	vector_push(child, (struct space_version){ when, maps, NULL });
}

void spaces_clear(struct spaces *spaces, s32 pid, moment when)
{
	space_history *space = spaces_process(spaces, pid);

	vector_push(space, (struct space_version){ .since = when });
}

void spaces_exec(struct spaces *spaces, s32 pid, moment when)
{
	space_history *space = spaces_process(spaces, pid);

	vector_push(space, (struct space_version){ when, NULL, space_now(space).maps });
}
