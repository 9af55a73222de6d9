#include "base/file.h"
#include "base/workers.h"
#include "symbols/elf/elf_symbols.h"
#include "symbols/elf/gopclntab.h"
#include "symbols/elf/inflate.h"
#include "symbols/jit/jitdump.h"
#include "symbols/jit/perf_map.h"
#include "symbols/kernel/kallsyms.h"
#include "symbols/once.h"
#include "symbols/unnamed.h"

#include <errno.h>

/* Up to here, copying the names takes less memory than the pages around one of them. */
#define SMALL_SYMTAB 1024

struct binary {
	struct binaries *owner;
	const struct dso *dso;
	/* What was known when it was made. A later record may bring more. */
	const struct build_id *build_id, *kernel_id;
	bool process_ended;
	struct binary *superseded;

	struct once files_found;
	struct binary_files files;

	struct once supplement_found;
	struct elf_file *supplement;

	struct once go_read;
	go_functions go;

	struct once dump_judged;
	bool dump_is_timed;
	struct once dump_read;
	struct jitdump dump;
	enum name_gap dump_gap;

	struct once symtab_loaded;
	struct symtab symtab;
	struct elf_file *mini_debug_info;
	enum name_gap gap;
};

struct binaries {
	struct search_context context;
	struct kallsyms_tables kallsyms;
	pthread_mutex_t lock;
	VECTOR(struct binary *) by_dso; /* NULL until it is asked for */
};

static struct error *check_folder(const char *path, const char *what)
{
	struct stat status;

	if (!path)
		return NULL;
	if (stat(path, &status))
		return error_from_errno("cannot read the %s '%s'", what, path);
	return S_ISDIR(status.st_mode) ? NULL : error_new("the %s '%s' is no folder", what, path);
}

static struct error *check_file(const char *path, const char *what)
{
	struct stat status;
	CLEANUP(close_descriptor) const int fd = path ? open_regular(path, &status) : -1;

	if (!path || fd >= 0)
		return NULL;
	return errno == EINVAL ? error_new("the %s '%s' is not a regular file", what, path)
			       : error_from_errno("cannot read the %s '%s'", what, path);
}

static struct error *check_options(const struct symbol_options *options)
{
	TRY(check_folder(options->symfs, "symbol root"));
	TRY(check_folder(options->build_id_cache, "build-id cache"));
	TRY(check_file(options->kallsyms, "kernel symbol list"));
	TRY(check_file(options->vmlinux, "kernel image"));
	if (!options->vmlinux)
		return NULL;

	struct elf_file *kernel = elf_file_open(options->vmlinux);
	const bool usable = kernel && elf_file_section_of_type(kernel, SHT_SYMTAB);
	elf_file_close(kernel);
	return usable ? NULL
		      : error_new("the kernel image '%s' is not an ELF file with symbols",
				  options->vmlinux);
}

static char *root_of(const struct symbol_options *options)
{
	char *root = xstrdup(options->symfs ?: "");

	while (string_ends_with(root, "/"))
		root[strlen(root) - 1] = '\0';
	return root;
}

struct error *binaries_create(const struct symbol_options *options, struct binaries **binaries)
{
	struct search_context context = { .options = *options };

	elf_version(EV_CURRENT);
	TRY(check_options(options));
	if (options->debuginfod)
		TRY(debuginfod_create(&context.debuginfod));
	host_init(&context.host);
	context.root = root_of(options);
	context.cache = options->build_id_cache
				? xstrdup(options->build_id_cache)
				: xasprintf("%s/.debug",
					    *context.root ? context.root : getenv("HOME") ?: ".");
	*binaries = xcalloc(1, sizeof(**binaries));
	(*binaries)->context = context;
	return NULL;
}

static void binary_destroy(struct binary *binary)
{
	if (!binary)
		return;
	binary_destroy(binary->superseded);
	symtab_deinit(&binary->symtab);
	elf_file_close(binary->mini_debug_info);
	elf_file_close(binary->supplement);
	vector_deinit(&binary->go);
	jitdump_deinit(&binary->dump);
	binary_files_deinit(&binary->files);
	free(binary);
}

void binaries_destroy(struct binaries *binaries)
{
	if (!binaries)
		return;
	vector_for_each(binary, &binaries->by_dso)
		binary_destroy(*binary);
	vector_deinit(&binaries->by_dso);
	kallsyms_tables_deinit(&binaries->kallsyms);
	debuginfod_destroy(binaries->context.debuginfod);
	free(binaries->context.root);
	free(binaries->context.cache);
	free(binaries);
}

/* The kernel's build id, for the DSOs whose files are judged by it. */
static const struct build_id *kernel_id_for(const struct dso *dso)
{
	const bool judged = dso->kind == DSO_MODULE || dso->kind == DSO_VDSO;
	const struct dso *kernel = judged ? dso->origin->kernel : NULL;

	return kernel ? kernel->build_id : NULL;
}

struct binary *binaries_get(struct binaries *binaries, const struct dso *dso)
{
	LOCKED(&binaries->lock);
	const struct build_id *build_id = dso->build_id;
	const struct build_id *kernel_id = kernel_id_for(dso);
	const bool process_ended = dso->process_ended;

	while (binaries->by_dso.count <= dso->id)
		vector_push(&binaries->by_dso, NULL);

	struct binary *known = binaries->by_dso.items[dso->id];
	if (known && known->build_id == build_id && known->kernel_id == kernel_id &&
	    known->process_ended == process_ended)
		return known;

	struct binary *binary = xmalloc(sizeof(*binary));
	*binary = (struct binary){
		.owner = binaries,
		.dso = dso,
		.build_id = build_id,
		.kernel_id = kernel_id,
		.process_ended = process_ended,
		.superseded = known,
	};
	binaries->by_dso.items[dso->id] = binary;
	return binary;
}

const struct dso *binary_dso(const struct binary *binary)
{
	return binary->dso;
}

static const struct binary_files *files_of(struct binary *binary)
{
	if (once_begin(&binary->files_found)) {
		search_files(&binary->owner->context, binary->dso, binary->build_id,
			     &binary->files);
		once_finish(&binary->files_found);
	}
	return &binary->files;
}

static const struct elf_image *image_of(const struct elf_file *file)
{
	return file ? &file->image : NULL;
}

const struct elf_image *binary_code(struct binary *binary)
{
	return image_of(files_of(binary)->code);
}

const struct elf_image *binary_debug(struct binary *binary)
{
	return image_of(files_of(binary)->debug);
}

const struct elf_image *binary_debug_supplement(struct binary *binary)
{
	const struct elf_file *debug = files_of(binary)->debug;

	if (debug && once_begin(&binary->supplement_found)) {
		binary->supplement = search_supplement(&binary->owner->context, debug);
		once_finish(&binary->supplement_found);
	}
	return image_of(binary->supplement);
}

bool binary_elf_address(struct binary *binary, u64 address, u64 *elf_address)
{
	return layout_to_elf(&files_of(binary)->layout, address, elf_address);
}

bool binary_dso_address(struct binary *binary, u64 elf_address, u64 *address)
{
	const struct binary_files *files = files_of(binary);
	const struct elf_section *text =
		files->code ? elf_file_section(files->code, ".text") : NULL;

	return layout_from_elf(&files->layout, text ? text - files->code->sections.items : 0,
			       elf_address, address);
}

bool binary_is_program_text(struct binary *binary, u64 start, u64 end)
{
	const struct elf_file *code = files_of(binary)->code;

	return code && elf_file_is_program(code) && elf_file_maps_as_code(code, start, end);
}

static const go_functions *go_of(struct binary *binary)
{
	const struct elf_file *code = files_of(binary)->code;

	if (code && once_begin(&binary->go_read)) {
		binary->go = go_functions_of(code);
		once_finish(&binary->go_read);
	}
	return &binary->go;
}

bool binary_ends_stack(struct binary *binary, u64 elf_address)
{
	const struct go_function *function = go_function_at(go_of(binary), elf_address);

	return function && function->ends_stack;
}

/* It is part of a file that was checked, so it needs no build id of its own. */
static struct elf_file *open_mini_debug_info(const struct elf_file *code)
{
	const struct elf_section *section = elf_file_section(code, ".gnu_debugdata");
	byte_vector bytes = { 0 };

	if (!section)
		return NULL;
	inflate_bytes(section->bytes, section->header.sh_size, &bytes);
	return elf_file_adopt(&bytes, code->image.path);
}

static enum name_gap load_elf_symbols(struct binary *binary)
{
	const struct binary_files *files = files_of(binary);
	const bool in_kernel = dso_in_kernel(binary->dso);
	struct symtab *symtab = &binary->symtab;

	if (!files->names && (!files->code || in_kernel))
		return files->code ? GAP_STRIPPED : files->gap;
	if (!files->names)
		binary->mini_debug_info = open_mini_debug_info(files->code);

	const struct elf_file *names = files->names ?: binary->mini_debug_info;
	if (names)
		symtab_add_elf(symtab, names, SHT_SYMTAB, &files->layout, in_kernel);
	/* A full .symtab has all that .dynsym has, but perf lets both compete. */
	if (files->names || files->code)
		symtab_add_elf(symtab, files->names ?: files->code, SHT_DYNSYM, &files->layout,
			       in_kernel);

	const bool is_go = !names && go_of(binary)->count;
	if (is_go)
		symtab_add_go(symtab, go_of(binary), &files->layout);
	symtab_settle_elf(symtab);
	if (files->code && !in_kernel)
		symtab_add_plt(symtab, files->code, &files->layout);
	symtab->source = files->names ? files->names_source
			 : names      ? FROM_MINI_DEBUG_INFO
				      : files->code_source;
	return names || is_go ? GAP_NONE : GAP_STRIPPED;
}

/* Neither option falls back on the other source: the user has said where the names are. */
static enum name_gap load_kernel_symbols(struct binary *binary)
{
	struct binaries *owner = binary->owner;
	const struct symbol_options *options = &owner->context.options;
	const bool is_core = binary->dso->kind == DSO_KERNEL;
	enum name_gap gap = GAP_MISSING;

	if (!(is_core && options->kallsyms)) {
		gap = load_elf_symbols(binary);
		if (gap == GAP_NONE || (is_core && options->vmlinux))
			return gap;
	}

	const enum name_gap list_gap = symtab_add_kallsyms(&binary->symtab, &owner->kallsyms,
							   &owner->context, binary->dso);
	return list_gap == GAP_MISSING ? gap : list_gap;
}

static const struct jitdump *dump_of(struct binary *binary)
{
	if (once_begin(&binary->dump_read)) {
		binary->dump_gap =
			jitdump_init(&binary->dump, &binary->owner->context, binary->dso);
		once_finish(&binary->dump_read);
	}
	return &binary->dump;
}

const struct jitdump *binary_timed_jitdump(struct binary *binary)
{
	const struct dso *dso = binary->dso;

	if (once_begin(&binary->dump_judged)) {
		binary->dump_is_timed = dso->origin->has_monotonic_times &&
					!jitdump_may_be_growing(dso) &&
					!dump_of(binary)->counts_cycles;
		once_finish(&binary->dump_judged);
	}
	return binary->dump_is_timed ? &binary->dump : NULL;
}

/* A dump whose times are of no use is one more list of addresses, and may be as stale. */
static enum name_gap load_untimed_dump(struct binary *binary, struct binary *dump)
{
	const struct search_context *context = &binary->owner->context;
	const struct jitdump *list = dump_of(dump);
	enum name_gap gap = dump->dump_gap;

	if (gap == GAP_NONE && !context->options.symfs)
		gap = host_check_jit_list(&context->host, binary->dso, &list->modified);
	if (gap == GAP_NONE)
		symtab_add_jitdump(&binary->symtab, list, false);
	return gap;
}

static enum name_gap load_jit_symbols(struct binary *binary)
{
	const struct dso *announced = binary->dso->jitdump;
	struct binary *dump = announced ? binaries_get(binary->owner, announced) : NULL;
	const enum name_gap gap =
		symtab_add_perf_map(&binary->symtab, &binary->owner->context, binary->dso);
	enum name_gap dump_gap = gap;

	if (dump)
		dump_gap = binary_timed_jitdump(dump) ? dump->dump_gap
						      : load_untimed_dump(binary, dump);
	symtab_mark_contested(&binary->symtab);
	return gap == GAP_NONE ? GAP_NONE : dump_gap;
}

static enum name_gap load_symbols(struct binary *binary)
{
	const struct search_context *context = &binary->owner->context;
	const struct dso *dso = binary->dso;
	struct symtab *symtab = &binary->symtab;

	if (dso->kind == DSO_MODULE && context->options.ignore_modules)
		return GAP_NONE;
	switch (dso->kind) {
	case DSO_FILE:
	case DSO_VDSO:
		symtab->demangle = context->options.demangle;
		return load_elf_symbols(binary);
	case DSO_KERNEL:
	case DSO_MODULE:
		symtab->demangle = context->options.demangle_kernel;
		return load_kernel_symbols(binary);
	case DSO_KSYMBOL:
		symtab_add(symtab, 0, dso->size, dso->name, STT_FUNC);
		return GAP_NONE;
	case DSO_JIT:
		return load_jit_symbols(binary);
	case DSO_JITDUMP:
		symtab->demangle = context->options.demangle;
		symtab_add_jitdump(symtab, dump_of(binary), true);
		return binary->dump_gap;
	case DSO_ANONYMOUS:
		return GAP_NONE;
	case DSO_UNMAPPED:
		break;
	}
	return GAP_UNMAPPED;
}

/* A recording may have thousands of small libraries, each of which would keep 30 KB in memory. */
static void shed_small_files(struct binary *binary)
{
	if (binary->dso->kind != DSO_FILE || binary->symtab.symbols.count > SMALL_SYMTAB)
		return;
	symtab_compact(&binary->symtab);
	vector_for_each(file, &files_of(binary)->owned)
		elf_file_rest(*file);
}

static void load_symtab(struct binary *binary)
{
	const struct symbol_options *options = &binary->owner->context.options;
	const enum unnamed_grouping unnamed =
		options->stable_names ? UNNAMED_BY_DSO : options->unnamed;

	binary->gap = load_symbols(binary);
	binary->symtab.stable_names = options->stable_names;
	if (unnamed == UNNAMED_BY_FUNCTION)
		symtab_group_by_function(&binary->symtab, binary->dso, files_of(binary));
	else if (unnamed == UNNAMED_BY_DSO)
		symtab_group_by_dso(&binary->symtab, binary->dso);
	symtab_index(&binary->symtab);
	shed_small_files(binary);
	once_finish(&binary->symtab_loaded);
}

const struct symtab *binary_symtab(struct binary *binary)
{
	if (once_begin(&binary->symtab_loaded))
		load_symtab(binary);
	return &binary->symtab;
}

void binary_preload_symtab(struct binary *binary)
{
	/* A runtime may still be adding to its list. */
	if (binary->dso->kind != DSO_JIT && once_try_begin(&binary->symtab_loaded))
		load_symtab(binary);
}

enum name_gap binary_name_gap(struct binary *binary)
{
	binary_symtab(binary);
	return binary->gap;
}
