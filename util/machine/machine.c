#include "machine/machine.h"

#include "session/format/read_block.h"

static bool has_monotonic_times(const struct header *header)
{
	vector_for_each(event, &header->events.all) {
		const struct event_attr *attr = &(*event)->attr;

		if (!(attr->flags & ATTR_USE_CLOCK_ID) || attr->clock_id != CLOCK_MONOTONIC ||
		    !event_has_fields(*event, SAMPLE_TIME))
			return false;
	}
	return header->events.all.count;
}

void machine_init(struct machine *machine, const struct input *input, struct dso_table *dsos)
{
	const struct header *header = &input->header;

	*machine = (struct machine){
		.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
		.header = header,
		.origin = {
			.hostname = header->hostname,
			.release = header->release,
			.kallsyms = input->saved_kallsyms,
			.elf_machine = header->elf_machine,
			.has_monotonic_times = has_monotonic_times(header),
			.lbr_ring_size = header->lbr_ring_size,
			.finished = input->modified,
			.arrived = input->arrived,
		},
	};
	catalog_init(&machine->catalog, dsos, &machine->origin);
	threads_init(&machine->threads, &dsos->names);
}

void machine_deinit(struct machine *machine)
{
	catalog_deinit(&machine->catalog);
	threads_deinit(&machine->threads);
	parallelism_deinit(&machine->parallelism);
	spaces_deinit(&machine->spaces);
	vector_deinit(&machine->thread_counts);
	int_map_deinit(&machine->cgroup_names);
	pthread_mutex_destroy(&machine->lock);
}

/*
 * The recorded sizes of the kernel and its modules are often too large. So a mapping does not hide
 * one that starts inside it, and their order in the recording does not matter.
 */
static void map_in_kernel(struct spaces *spaces, const struct mapping *mapping, moment when)
{
	const struct maps *before = space_now(&spaces->kernel).maps;
	VECTOR(struct mapping) inside = { 0 };

	for (u64 address = mapping->start; address < mapping->end;) {
		const struct map_range range = maps_find(before, address);
		const struct mapping *other = range.mapping;

		if (other && other->start > mapping->start && other->start == range.first &&
		    other->dso->kind != DSO_KERNEL)
			vector_push(&inside, *other);
		address = MIN(range.last, UINT64_MAX - 1) + 1;
	}
	spaces_map(spaces, &spaces->kernel, mapping, when);
	vector_for_each(other, &inside)
		spaces_map(spaces, &spaces->kernel, other, when);
	vector_deinit(&inside);
}

static const struct mapping *file_mapping_under(const space_history *space, u64 address)
{
	const struct mapping *below = maps_find(space_now(space).maps, address).mapping;

	return !below || below->dso->kind == DSO_FILE ? below : below->covered;
}

static void apply_mmap(struct machine *machine, const struct record *record)
{
	const struct mmap_record mmap = record_mmap(record);
	struct spaces *spaces = &machine->spaces;

	if (record_mode(record) == MODE_KERNEL) {
		const struct mapping mapping = catalog_kernel_mapping(&machine->catalog, &mmap);

		if (mapping.dso)
			map_in_kernel(spaces, &mapping, record->when);
	} else if (record_mode(record) != MODE_GUEST_KERNEL) {
		struct mapping mapping = catalog_user_mapping(&machine->catalog, &mmap);
		space_history *space = spaces_process(spaces, mmap.pid);

		if (mapping.dso->kind == DSO_JIT)
			mapping.covered = file_mapping_under(space, mapping.start);
		threads_mention(&machine->threads, mmap.pid, mmap.tid);
		spaces_map(spaces, space, &mapping, record->when);
	}
}

static void apply_ksymbol(struct machine *machine, const struct record *record)
{
	const struct ksymbol_record ksymbol = record_ksymbol(record);
	const struct mapping mapping = catalog_ksymbol_mapping(&machine->catalog, &ksymbol);

	spaces_map(&machine->spaces, &machine->spaces.kernel, &mapping, record->when);
}

static void apply_comm(struct machine *machine, const struct record *record)
{
	const struct comm_record comm = record_comm(record);

	threads_rename(&machine->threads, &comm, record->when);
	/* Without times, it may come after the mappings of the program that it starts. */
	if (record->header.misc & MISC_COMM_EXEC && record->when.time) {
		spaces_exec(&machine->spaces, comm.pid, record->when);
		jit_processes_start(&machine->catalog.jit, comm.pid, record->time);
	}
}

static void apply_fork(struct machine *machine, const struct record *record)
{
	const struct task_record fork = record_task(record);

	threads_fork(&machine->threads, &fork, record->when);
	if (fork.pid == fork.parent_pid || fork.pid != fork.tid)
		return;
	if (record->header.misc & MISC_FORK_SYNTHESIZED) {
		spaces_clear(&machine->spaces, fork.pid, record->when);
	} else {
		const struct dso *heir = jit_processes_fork(&machine->catalog.jit, fork.parent_pid,
							    fork.pid, record->time);

		spaces_fork(&machine->spaces, fork.parent_pid, fork.pid, heir, record->when);
	}
}

/* This removes nothing: the kernel goes on sampling a task on its way out. */
static void apply_exit(struct machine *machine, const struct record *record)
{
	const struct task_record task = record_task(record);

	parallelism_apply(&machine->parallelism, record);
	if (task.pid == task.tid)
		jit_processes_end(&machine->catalog.jit, task.pid);
}

static void apply_cgroup(struct machine *machine, const struct record *record)
{
	const struct cgroup_record cgroup = record_cgroup(record);

	int_map_at(&machine->cgroup_names, cgroup.id,
		   pool_add(machine->threads.names, cgroup.path, strlen(cgroup.path)));
}

static void apply_namespaces(struct machine *machine, const struct record *record)
{
	const struct namespaces_record namespaces = record_namespaces(record);

	threads_enter_namespaces(&machine->threads, &namespaces, record->when);
}

static void apply_build_id(struct machine *machine, const struct record *record)
{
	const struct build_id_record entry = record_build_id(record);
	const enum cpu_mode mode = record_mode(record);

	if (mode != MODE_GUEST_KERNEL && mode != MODE_GUEST_USER)
		catalog_list_build_id(&machine->catalog, &entry, mode == MODE_KERNEL);
}

static void apply_read(struct machine *machine, const struct record *record)
{
	if (!record->event)
		return;

	struct cursor body = record->body;
	const s32 pid = (s32)cursor_u32(&body), tid = (s32)cursor_u32(&body);
	const struct read_block block = read_block_take(&body, record->event->attr.read_format);

	for (size_t i = 0; i < block.count; i++) {
		const struct counter_value counter = read_block_counter(&block, i);
		const struct event *event =
			counter.id ? event_by_id(&machine->header->events, counter.id)
				   : record->event;

		if (event)
			vector_push(&machine->thread_counts,
				    (struct thread_count){ pid, tid, event->index, counter.value });
	}
}

static void apply(struct machine *machine, const struct record *record)
{
	switch (record->header.type) {
	case RECORD_MMAP:
	case RECORD_MMAP2:
		apply_mmap(machine, record);
		break;
	case RECORD_KSYMBOL:
		apply_ksymbol(machine, record);
		break;
	case RECORD_COMM:
		apply_comm(machine, record);
		break;
	case RECORD_FORK:
		apply_fork(machine, record);
		break;
	case RECORD_CGROUP:
		apply_cgroup(machine, record);
		break;
	case RECORD_NAMESPACES:
		apply_namespaces(machine, record);
		break;
	case RECORD_READ:
		apply_read(machine, record);
		break;
	case RECORD_BUILD_ID:
		apply_build_id(machine, record);
		break;
	case RECORD_SWITCH:
	case RECORD_SWITCH_CPU_WIDE:
		parallelism_apply(&machine->parallelism, record);
		break;
	case RECORD_EXIT:
		apply_exit(machine, record);
		break;
	default:
		break;
	}
}

void machine_apply(struct machine *machine, const struct record *records, size_t count)
{
	LOCKED(&machine->lock);
	for (size_t i = 0; i < count; i++)
		apply(machine, &records[i]);
}

void machine_finish(struct machine *machine)
{
	threads_finish(&machine->threads);
}

/* Later batches may not have been applied yet. */
static struct validity up_to_end_of_batch(moment when)
{
	return (struct validity){ FIRST_MOMENT, { .batch = when.batch + 1 } };
}

u32 machine_parallelism(struct machine *machine, moment when, struct validity *valid)
{
	LOCKED(&machine->lock);
	*valid = up_to_end_of_batch(when);
	return parallelism_at(&machine->parallelism, when, valid);
}

struct task machine_task(struct machine *machine, s32 pid, s32 tid, moment when)
{
	struct task task = {
		.valid = up_to_end_of_batch(when),
		.pid = pid,
		.tid = tid,
		.origin = &machine->origin,
	};

	LOCKED(&machine->lock);
	task.thread = threads_at(&machine->threads, pid, tid, when, &task.valid);
	task.comm = threads_comm_at(&machine->threads, task.thread, when, &task.valid);
	task.cgroup_namespace =
		threads_namespace_at(&machine->threads, task.thread, when, &task.valid);
	task.name = threads_comm(&machine->threads, task.comm);
	task.kernel = space_at(&machine->spaces.kernel, when, &task.valid).maps;

	const struct space_version user =
		space_at(spaces_process(&machine->spaces, pid), when, &task.valid);
	task.user = user.maps;
	task.before_exec = user.before_exec;
	return task;
}

const char *machine_cgroup(const struct machine *machine, u64 id)
{
	const u64 *name = int_map_find(&machine->cgroup_names, id);

	return name ? pool_string(machine->threads.names, *name) : NULL;
}
