/*
 * A look-up is four parallel passes: find the debug file of each binary, load its sections, sort
 * its queries into compilation units, and answer each unit.
 */
#include "symbols/source/source.h"

#include "base/workers.h"
#include "symbols/dwarf/debug_info.h"
#include "symbols/elf/encodings.h"
#include "symbols/source/source_jit.h"
#include "symbols/source/source_unit.h"

/* The queries from `first` on, in a target's `asked`, that fall into one unit. */
struct unit_task {
	struct target *target;
	u64 unit;
	size_t size; /* of the unit: the largest go first, so that the workers finish together */
	size_t first, count;
	struct unit_faults faults;
};

typedef VECTOR(struct unit_task) unit_task_vector;

/* A binary that has been asked about. */
struct target {
	struct binary *binary;
	bool opened;
	struct debug_info *info; /* NULL if it has none */
	struct unit_faults faults;

	/* During a look-up: */
	VECTOR(struct sort_item) asked; /* ELF addresses, with the indexes of their queries */
	unit_task_vector tasks;
};

struct sources {
	struct binaries *binaries;
	const struct symbol_options *options;
	VECTOR(struct target *) targets;
	struct int_map target_of_dso;
	VECTOR(struct source_worker) workers;
};

struct section_task {
	struct debug_file *file;
	enum debug_section section;
};

struct look_up {
	struct sources *sources;
	struct source_query *queries;
	enum source_detail detail;
	unsigned workers;
	VECTOR(struct target *) targets; /* those with queries */
	VECTOR(struct section_task) sections;
	unit_task_vector units;
};

struct sources *sources_create(struct binaries *binaries, const struct symbol_options *options)
{
	struct sources *sources = xcalloc(1, sizeof(*sources));

	sources->binaries = binaries;
	sources->options = options;
	return sources;
}

void sources_destroy(struct sources *sources)
{
	if (!sources)
		return;
	vector_for_each(target, &sources->targets) {
		debug_info_destroy((*target)->info);
		free(*target);
	}
	vector_for_each(worker, &sources->workers)
		source_worker_deinit(worker);
	vector_deinit(&sources->targets);
	vector_deinit(&sources->workers);
	int_map_deinit(&sources->target_of_dso);
	free(sources);
}

static struct target *target_of(struct sources *sources, const struct dso *dso)
{
	const u64 index =
		*int_map_at(&sources->target_of_dso, (uintptr_t)dso, sources->targets.count);

	if (index == sources->targets.count) {
		struct target *target = xcalloc(1, sizeof(*target));

		target->binary = binaries_get(sources->binaries, dso);
		vector_push(&sources->targets, target);
	}
	return sources->targets.items[index];
}

static void sort_into_targets(struct look_up *look_up, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct target *target = target_of(look_up->sources, look_up->queries[i].dso);

		if (!target->asked.count)
			vector_push(&look_up->targets, target);
		vector_push(&target->asked, (struct sort_item){ .id = i });
		look_up->queries[i].answer = (struct source_chain){};
	}
}

/* JIT code has lines of its own kind, and no inlined calls. */
static void answer_jit_target(const struct look_up *look_up, struct target *target, unsigned worker)
{
	const struct jitdump *dump = binary_timed_jitdump(target->binary);

	if (dump && (look_up->detail & SOURCE_LINES))
		answer_from_jitdump(dump, target->asked.items, target->asked.count,
				    look_up->queries,
				    &look_up->sources->workers.items[worker].answers);
	target->asked.count = 0;
}

/* Leaves in `asked` the queries that DWARF may answer. */
static void open_target(void *context, size_t index, unsigned worker)
{
	const struct look_up *look_up = context;
	struct target *target = look_up->targets.items[index];
	size_t kept = 0;

	if (binary_dso(target->binary)->kind == DSO_JITDUMP) {
		answer_jit_target(look_up, target, worker);
		return;
	}
	if (!target->opened) {
		target->opened = true;
		target->info = debug_info_create(target->binary);
	}
	if (target->info) {
		if (look_up->detail & SOURCE_INLINES && target->info->missing_supplement)
			target->faults.missing_file = target->info->missing_supplement;
		vector_for_each(item, &target->asked)
			if (binary_elf_address(target->binary, look_up->queries[item->id].address,
					       &item->key))
				target->asked.items[kept++] = *item;
	}
	target->asked.count = kept;
}

static void want_section(struct look_up *look_up, struct debug_file *file,
			 enum debug_section section)
{
	if (file->stored[section].span.size && !file->stored[section].loaded)
		vector_push(&look_up->sections, (struct section_task){ file, section });
}

static void want_sections(struct look_up *look_up, struct debug_info *info)
{
	const size_t earlier = look_up->sections.count;

	for (enum debug_section section = 0; section < DEBUG_FRAME; section++) {
		if (section == DEBUG_LINE && !(look_up->detail & SOURCE_LINES))
			continue;
		want_section(look_up, &info->file, section);
		if (section == DEBUG_STR || (look_up->detail & SOURCE_INLINES))
			want_section(look_up, &info->supplement, section);
	}
	if (look_up->sections.count > earlier || info->handles.count < look_up->workers)
		debug_info_reset_handles(info, look_up->workers);
}

static int larger_section_first(const void *left, const void *right)
{
	const struct section_task *a = left, *b = right;

	return COMPARE(b->file->stored[b->section].full_size,
		       a->file->stored[a->section].full_size);
}

static void load_section(void *context, size_t index, UNUSED unsigned worker)
{
	const struct section_task *task = &((struct look_up *)context)->sections.items[index];

	debug_file_load(task->file, task->section);
}

static size_t unit_size(const struct debug_file *file, u64 unit)
{
	struct cursor section = debug_file_cursor(file, DEBUG_INFO, unit);
	u8 offset_size;
	const struct cursor contents = cursor_unit(&section, &offset_size);

	return cursor_left(&contents);
}

/* Orders a target's queries by unit and then by address, and makes a task of each unit. */
static void sort_into_units(void *context, size_t index, unsigned worker)
{
	struct target *target = ((struct look_up *)context)->targets.items[index];
	const size_t count = target->asked.count;

	if (!count)
		return;

	Dwarf *dwarf = debug_info_dwarf(target->info, worker);
	AUTO_FREE struct sort_item *by_address = xmalloc(count * sizeof(*by_address));
	struct sort_item *items = target->asked.items;

	radix_sort(items, count);
	for (size_t i = 0; i < count; i++) {
		by_address[i] = items[i];
		items[i].key = unit_index_find(&target->info->units, &target->info->file, dwarf,
					       items[i].key);
		items[i].id = i;
	}
	radix_sort(items, count);
	for (size_t i = 0; i < count && items[i].key != NO_UNIT; i++) {
		const u64 unit = items[i].key;

		if (!i || vector_last(&target->tasks).unit != unit)
			vector_push(&target->tasks,
				    (struct unit_task){
					    .target = target,
					    .unit = unit,
					    .size = unit_size(&target->info->file, unit),
					    .first = i,
				    });
		vector_last(&target->tasks).count++;
		items[i] = by_address[items[i].id];
	}
}

static int larger_unit_first(const void *left, const void *right)
{
	const struct unit_task *a = left, *b = right;

	return COMPARE(b->size, a->size) ?: COMPARE(a->unit, b->unit);
}

static void run_unit_task(void *context, size_t index, unsigned worker)
{
	const struct look_up *look_up = context;
	const struct symbol_options *options = look_up->sources->options;
	struct unit_task *task = &look_up->units.items[index];
	struct target *target = task->target;
	struct unit_request request = {
		.unit.file = &target->info->file,
		.finder = &target->info->finder,
		.detail = look_up->detail,
		.demangle = dso_in_kernel(binary_dso(target->binary)) ? options->demangle_kernel
								      : options->demangle,
		.items = target->asked.items + task->first,
		.count = task->count,
		.queries = look_up->queries,
	};

	if (unit_root(debug_info_dwarf(target->info, worker), task->unit, &request.unit.root))
		task->faults = answer_unit(&look_up->sources->workers.items[worker], &request);
	else
		task->faults.is_damaged = true;
}

static void load_sections(struct look_up *look_up)
{
	vector_for_each(target, &look_up->targets)
		if ((*target)->asked.count)
			want_sections(look_up, (*target)->info);
	vector_sort(&look_up->sections, larger_section_first);
	parallel_for(look_up->workers, look_up->sections.count, load_section, look_up);
	vector_deinit(&look_up->sections);
}

static void answer_units(struct look_up *look_up)
{
	vector_for_each(target, &look_up->targets) {
		vector_for_each(task, &(*target)->tasks)
			vector_push(&look_up->units, *task);
		vector_deinit(&(*target)->tasks);
	}
	vector_sort(&look_up->units, larger_unit_first);
	parallel_for(look_up->workers, look_up->units.count, run_unit_task, look_up);
	vector_for_each(task, &look_up->units) {
		struct unit_faults *faults = &task->target->faults;

		faults->missing_file = faults->missing_file ?: task->faults.missing_file;
		faults->is_damaged |= task->faults.is_damaged;
	}
	vector_deinit(&look_up->units);
}

void sources_look_up(struct sources *sources, struct source_query *queries, size_t count,
		     enum source_detail detail, unsigned workers)
{
	struct look_up look_up = {
		.sources = sources,
		.queries = queries,
		.detail = detail,
		.workers = MAX(workers, 1),
	};

	while (sources->workers.count < look_up.workers)
		vector_push(&sources->workers, (struct source_worker){});
	sort_into_targets(&look_up, count);
	parallel_for(workers, look_up.targets.count, open_target, &look_up);
	load_sections(&look_up);
	parallel_for(workers, look_up.targets.count, sort_into_units, &look_up);
	answer_units(&look_up);

	vector_for_each(target, &look_up.targets)
		vector_deinit(&(*target)->asked);
	vector_deinit(&look_up.targets);
}

bool sources_missing_file(const struct sources *sources, const struct dso **dso, const char **name)
{
	vector_for_each(target, &sources->targets) {
		if ((*target)->faults.missing_file) {
			*dso = binary_dso((*target)->binary);
			*name = (*target)->faults.missing_file;
			return true;
		}
	}
	return false;
}

const struct dso *sources_damaged_dso(const struct sources *sources)
{
	vector_for_each(place, &sources->targets) {
		const struct target *target = *place;

		if (target->faults.is_damaged ||
		    (target->info && debug_file_is_damaged(&target->info->file)))
			return binary_dso(target->binary);
	}
	return NULL;
}
