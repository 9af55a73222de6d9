#include "machine/threads.h"

#include <stdio.h>

#define FIRST_NAME_OF_THREAD ((u32)1 << 31)

static tenure_vector *tenures_of(struct threads *threads, s32 tid)
{
	const u64 index = *int_map_at(&threads->index_by_tid, (u32)tid, threads->tenures.count);

	if (index == threads->tenures.count)
		vector_push(&threads->tenures, (tenure_vector){ 0 });
	return &threads->tenures.items[index];
}

static u32 add_thread(struct threads *threads, s32 pid, s32 tid, moment since)
{
	tenure_vector *tenures = tenures_of(threads, tid);
	const struct tenure tenure = { since, threads->all.count };

	vector_push(&threads->all, (struct thread){ .pid = pid, .tid = tid, .parent_tid = -1 });
	vector_push(tenures, tenure);
	if (!moment_before(FIRST_MOMENT, since)) {
		memmove(tenures->items + 1, tenures->items, (tenures->count - 1) * sizeof(tenure));
		tenures->items[0] = tenure;
	}
	return tenure.thread;
}

static void add_name(struct threads *threads, u32 thread, const char *name, moment since)
{
	vector_push(&threads->all.items[thread].comms,
		    (struct comm_change){ since, pool_add(threads->names, name, strlen(name)) });
}

void threads_init(struct threads *threads, struct pool *names)
{
	*threads = (struct threads){ .names = names };
	add_name(threads, add_thread(threads, 0, 0, FIRST_MOMENT), "swapper", FIRST_MOMENT);
	pool_add(&threads->namespaces, &(struct namespace_id){ 0 }, sizeof(struct namespace_id));
}

void threads_deinit(struct threads *threads)
{
	vector_for_each(thread, &threads->all) {
		vector_deinit(&thread->comms);
		vector_deinit(&thread->cgroup_namespaces);
	}
	pool_deinit(&threads->namespaces);
	vector_for_each(tenures, &threads->tenures)
		vector_deinit(tenures);
	vector_deinit(&threads->all);
	vector_deinit(&threads->tenures);
	int_map_deinit(&threads->index_by_tid);
}

u32 threads_last_with_tid(const struct threads *threads, s32 tid)
{
	const u64 *index = int_map_find(&threads->index_by_tid, (u32)tid);

	return index ? vector_last(&threads->tenures.items[*index]).thread : NO_ID;
}

u32 threads_mention(struct threads *threads, s32 pid, s32 tid)
{
	const u32 id = threads_last_with_tid(threads, tid);

	if (id == NO_ID)
		return add_thread(threads, pid, tid, FIRST_MOMENT);

	/* Samples are seen in no fixed order, so what they said must not outlast a record. */
	struct thread *thread = &threads->all.items[id];
	if (thread->only_sampled || thread->pid == -1)
		thread->pid = pid;
	thread->only_sampled = false;
	return id;
}

void threads_rename(struct threads *threads, const struct comm_record *comm, moment when)
{
	add_name(threads, threads_mention(threads, comm->pid, comm->tid), comm->name, when);
}

void threads_fork(struct threads *threads, const struct task_record *fork, moment when)
{
	u32 parent = threads_mention(threads, fork->parent_pid, fork->parent_tid);

	/* Then the parent's own FORK was lost, and the name belongs to an earlier thread. */
	if (threads->all.items[parent].pid != fork->parent_pid)
		parent = add_thread(threads, fork->parent_pid, fork->parent_tid, when);

	const u32 child = add_thread(threads, fork->pid, fork->tid, when);
	const struct thread *creator = &threads->all.items[parent];
	threads->all.items[child].parent_tid = fork->parent_tid;
	if (creator->comms.count)
		vector_push(&threads->all.items[child].comms,
			    (struct comm_change){ when, vector_last(&creator->comms).name });
}

void threads_enter_namespaces(struct threads *threads, const struct namespaces_record *record,
			      moment when)
{
	const u32 thread = threads_mention(threads, record->pid, record->tid);
	const u32 index = pool_add(&threads->namespaces, &record->cgroup, sizeof(record->cgroup));

	vector_push(&threads->all.items[thread].cgroup_namespaces,
		    (struct namespace_change){ when, index });
}

u32 threads_namespace_at(const struct threads *threads, u32 thread, moment when,
			 struct validity *validity)
{
	const struct namespace_change *change =
		history_at(&threads->all.items[thread].cgroup_namespaces, when, validity);

	return change ? change->index : 0;
}

struct namespace_id threads_namespace(const struct threads *threads, u32 index)
{
	struct namespace_id id;

	memcpy(&id, pool_string(&threads->namespaces, index), sizeof(id));
	return id;
}

u32 threads_at(struct threads *threads, s32 pid, s32 tid, moment when, struct validity *validity)
{
	const tenure_vector *tenures = tenures_of(threads, tid);
	const struct tenure *tenure = history_at(tenures, when, validity);

	if (tenure)
		return tenure->thread;

	const u32 thread = add_thread(threads, pid, tid, FIRST_MOMENT);
	threads->all.items[thread].only_sampled = true;
	return thread;
}

u32 threads_comm_at(const struct threads *threads, u32 thread, moment when,
		    struct validity *validity)
{
	const struct comm_change *change =
		history_at(&threads->all.items[thread].comms, when, validity);

	return change ? change->name : FIRST_NAME_OF_THREAD | thread;
}

u32 threads_comm_id(const struct threads *threads, u32 token)
{
	if (!(token & FIRST_NAME_OF_THREAD))
		return token;

	const struct thread *thread = &threads->all.items[token & ~FIRST_NAME_OF_THREAD];
	return thread->comms.count ? thread->comms.items[0].name : NO_ID;
}

const char *threads_comm(const struct threads *threads, u32 token)
{
	const u32 id = threads_comm_id(threads, token);

	return id == NO_ID ? NULL : pool_string(threads->names, id);
}

void threads_finish(struct threads *threads)
{
	for (u32 id = 0; id < threads->all.count; id++) {
		char name[sizeof(":-2147483648")];

		if (threads->all.items[id].comms.count)
			continue;
		snprintf(name, sizeof(name), ":%" PRId32, threads->all.items[id].tid);
		add_name(threads, id, name, FIRST_MOMENT);
	}
}

const char *threads_last_name(const struct threads *threads, u32 thread)
{
	return pool_string(threads->names, vector_last(&threads->all.items[thread].comms).name);
}
