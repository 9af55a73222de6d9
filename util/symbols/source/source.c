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

/* The queries from `first` on, in a module's `asked`, that fall into one unit. */
struct unit_task {
	struct module *module;
	u64 unit;
	size_t size; /* of the unit: the largest go first, so that the workers finish together */
	size_t first, count;
	const char *missing_split_file;
};

typedef VECTOR(struct unit_task) unit_task_vector;

/* A binary that has been asked about. */
struct module {
	struct binary *binary;
	bool opened;
	struct debug_info *info; /* NULL if it has none */
	const char *missing_split_file;

	/* During a look-up: */
	VECTOR(struct sort_item) asked; /* ELF addresses, with the indexes of their queries */
	unit_task_vector tasks;
};

struct sources {
	struct binaries *binaries;
	const struct symbol_options *options;
	VECTOR(struct module *) modules;
	struct int_map module_of_dso, module_of_binary;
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
	VECTOR(struct module *) modules; /* those with queries */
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
	vector_for_each(module, &sources->modules) {
		debug_info_destroy((*module)->info);
		free(*module);
	}
	vector_for_each(worker, &sources->workers)
		source_worker_deinit(worker);
	vector_deinit(&sources->modules);
	vector_deinit(&sources->workers);
	int_map_deinit(&sources->module_of_dso);
	int_map_deinit(&sources->module_of_binary);
	free(sources);
}

static u64 module_index(struct sources *sources, struct binary *binary)
{
	const u64 index =
		*int_map_at(&sources->module_of_binary, (uintptr_t)binary, sources->modules.count);

	if (index == sources->modules.count) {
		struct module *module = xcalloc(1, sizeof(*module));

		module->binary = binary;
		vector_push(&sources->modules, module);
	}
	return index;
}

static struct module *module_of(struct sources *sources, const struct dso *dso)
{
	u64 *index = int_map_at(&sources->module_of_dso, (uintptr_t)dso, NO_ID);

	if (*index == NO_ID)
		*index = module_index(sources, binaries_get(sources->binaries, dso));
	return sources->modules.items[*index];
}

static void sort_into_modules(struct look_up *look_up, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct module *module = module_of(look_up->sources, look_up->queries[i].dso);

		if (!module->asked.count)
			vector_push(&look_up->modules, module);
		vector_push(&module->asked, (struct sort_item){ .id = i });
		look_up->queries[i].answer = (struct source_chain){};
	}
}

/* JIT code has lines of its own kind, and no inlined calls. */
static void answer_jit_module(const struct look_up *look_up, struct module *module, unsigned worker)
{
	const struct jitdump *dump = binary_timed_jitdump(module->binary);

	if (dump && (look_up->detail & SOURCE_LINES))
		answer_from_jitdump(dump, module->asked.items, module->asked.count,
				    look_up->queries,
				    &look_up->sources->workers.items[worker].answers);
	module->asked.count = 0;
}

/* Leaves in `asked` the queries that DWARF may answer. */
static void open_module(void *context, size_t index, unsigned worker)
{
	const struct look_up *look_up = context;
	struct module *module = look_up->modules.items[index];
	size_t kept = 0;

	if (binary_dso(module->binary)->kind == DSO_JITDUMP) {
		answer_jit_module(look_up, module, worker);
		return;
	}
	if (!module->opened) {
		module->opened = true;
		module->info = debug_info_create(module->binary);
	}
	if (module->info) {
		vector_for_each(item, &module->asked)
			if (binary_elf_address(module->binary, look_up->queries[item->id].address,
					       &item->key))
				module->asked.items[kept++] = *item;
	}
	module->asked.count = kept;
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

/* Orders a module's queries by unit and then by address, and makes a task of each unit. */
static void sort_into_units(void *context, size_t index, unsigned worker)
{
	struct module *module = ((struct look_up *)context)->modules.items[index];
	const size_t count = module->asked.count;

	if (!count)
		return;

	Dwarf *dwarf = debug_info_dwarf(module->info, worker);
	AUTO_FREE struct sort_item *by_address = xmalloc(count * sizeof(*by_address));
	struct sort_item *items = module->asked.items;

	radix_sort(items, count);
	for (size_t i = 0; i < count; i++) {
		by_address[i] = items[i];
		items[i].key = unit_index_find(&module->info->units, &module->info->file, dwarf,
					       items[i].key);
		items[i].id = i;
	}
	radix_sort(items, count);
	for (size_t i = 0; i < count && items[i].key != NO_UNIT; i++) {
		const u64 unit = items[i].key;

		if (!i || vector_last(&module->tasks).unit != unit)
			vector_push(&module->tasks,
				    (struct unit_task){
					    .module = module,
					    .unit = unit,
					    .size = unit_size(&module->info->file, unit),
					    .first = i,
				    });
		vector_last(&module->tasks).count++;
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
	struct module *module = task->module;
	struct unit_request request = {
		.unit.file = &module->info->file,
		.finder = &module->info->finder,
		.detail = look_up->detail,
		.demangle = dso_in_kernel(binary_dso(module->binary)) ? options->demangle_kernel
								      : options->demangle,
		.items = module->asked.items + task->first,
		.count = task->count,
		.queries = look_up->queries,
	};

	if (unit_root(debug_info_dwarf(module->info, worker), task->unit, &request.unit.root))
		task->missing_split_file =
			answer_unit(&look_up->sources->workers.items[worker], &request);
}

static void load_sections(struct look_up *look_up)
{
	vector_for_each(module, &look_up->modules)
		if ((*module)->asked.count)
			want_sections(look_up, (*module)->info);
	vector_sort(&look_up->sections, larger_section_first);
	parallel_for(look_up->workers, look_up->sections.count, load_section, look_up);
	vector_deinit(&look_up->sections);
}

static void answer_units(struct look_up *look_up)
{
	vector_for_each(module, &look_up->modules) {
		vector_for_each(task, &(*module)->tasks)
			vector_push(&look_up->units, *task);
		vector_deinit(&(*module)->tasks);
	}
	vector_sort(&look_up->units, larger_unit_first);
	parallel_for(look_up->workers, look_up->units.count, run_unit_task, look_up);
	vector_for_each(task, &look_up->units)
		if (!task->module->missing_split_file)
			task->module->missing_split_file = task->missing_split_file;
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
	sort_into_modules(&look_up, count);
	parallel_for(workers, look_up.modules.count, open_module, &look_up);
	load_sections(&look_up);
	parallel_for(workers, look_up.modules.count, sort_into_units, &look_up);
	answer_units(&look_up);

	vector_for_each(module, &look_up.modules)
		vector_deinit(&(*module)->asked);
	vector_deinit(&look_up.modules);
}

bool sources_missing_split_file(const struct sources *sources, const struct dso **dso,
				const char **name)
{
	vector_for_each(module, &sources->modules) {
		if ((*module)->missing_split_file) {
			*dso = binary_dso((*module)->binary);
			*name = (*module)->missing_split_file;
			return true;
		}
	}
	return false;
}
