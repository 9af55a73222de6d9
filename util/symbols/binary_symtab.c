/* Filling the symbol table of a binary from the sources that its kind of DSO has. */
#include "symbols/binary_private.h"
#include "symbols/elf/inflate.h"
#include "symbols/elf/plt.h"
#include "symbols/jit/perf_map.h"
#include "symbols/names/aliases.h"
#include "symbols/unnamed.h"

/* The files that are open only while the table loads, if there are such; else the binary's own. */
static const struct binary_files *files_for(struct binary *binary, const struct binary_files *small)
{
	return binary->symtab.outlives_files ? small : binary_files(binary);
}

/* MiniDebugInfo is part of a file that was checked, so it needs no build id of its own. */
static struct elf_file *open_mini_debug_info(const struct elf_file *code)
{
	const struct elf_section *section = elf_file_section(code, ".gnu_debugdata");
	byte_vector bytes = { 0 };

	if (!section || !inflate_bytes(section->bytes, section->header.sh_size, &bytes))
		return NULL;
	return elf_file_adopt(&bytes, code->path);
}

static enum name_gap load_elf_symbols(struct binary *binary, const struct binary_files *files)
{
	const bool in_kernel = dso_in_kernel(binary->dso);
	const enum name_gap stripped = files->met_other_debug ? GAP_OTHER_DEBUG : GAP_STRIPPED;
	struct symtab *symtab = &binary->symtab;

	if (!files->names && (!files->code || in_kernel))
		return files->code ? stripped : files->gap;
	if (!files->names)
		binary->mini_debug_info = open_mini_debug_info(files->code);

	const struct elf_file *names = files->names ?: binary->mini_debug_info;
	const bool is_whole =
		names ? symtab_add_elf(symtab, names, SHT_SYMTAB, &files->layout, in_kernel)
		      : !elf_file_is_cut(files->code);

	/* A full .symtab has all that .dynsym has, but perf lets both compete. */
	if (files->names || files->code)
		symtab_add_elf(symtab, files->names ?: files->code, SHT_DYNSYM, &files->layout,
			       in_kernel);

	const bool is_go = !names && symtab_add_go(symtab, files->code, &files->layout);
	symtab_settle_elf(symtab);
	if (files->code && !in_kernel)
		symtab_add_plt(symtab, files->code, &files->layout);
	if (files->names && !symtab->outlives_files)
		elf_file_drop_pages(files->names);
	symtab->source = files->names ? files->names_source
			 : names      ? FROM_MINI_DEBUG_INFO
				      : files->code_source;
	if (!is_whole)
		return GAP_DAMAGED;
	return names || is_go ? GAP_NONE : stripped;
}

/* With --kallsyms or --vmlinux the user has said where the names are, so nothing else is tried. */
static enum name_gap load_kernel_symbols(struct binary *binary)
{
	struct binaries *owner = binary->owner;
	const struct symbol_options *options = &owner->context.options;
	const bool is_core = binary->dso->kind == DSO_KERNEL;
	enum name_gap gap = GAP_MISSING;

	if (!(is_core && options->kallsyms)) {
		gap = load_elf_symbols(binary, binary_files(binary));
		if (gap == GAP_NONE || (is_core && options->vmlinux))
			return gap;
	}

	const enum name_gap list_gap = symtab_add_kallsyms(&binary->symtab, &owner->kallsyms,
							   &owner->context, binary->dso);
	return list_gap == GAP_MISSING ? gap : list_gap;
}

/* A dump whose times cannot be used is read like a perf map, and checked like one. */
static enum name_gap load_untimed_dump(struct binary *binary, struct binary *dump)
{
	const struct search_context *context = &binary->owner->context;
	const struct jitdump *list = binary_jitdump(dump);
	enum name_gap gap = dump->dump_gap;

	if (gap == GAP_NONE && !context->options.symfs)
		gap = host_check_jit_list(&context->host, binary->dso, binary->facts.fate,
					  &list->status);
	if (gap == GAP_NONE)
		symtab_add_jitdump(&binary->symtab, list, false);
	return gap;
}

static enum name_gap load_jit_symbols(struct binary *binary)
{
	enum name_gap gap = symtab_add_perf_map(&binary->symtab, &binary->owner->context,
						binary->dso, binary->facts.fate);

	for (const struct announced_dump *announced = binary->facts.dumps; announced;
	     announced = announced->earlier) {
		struct binary *dump = binaries_get(binary->owner, announced->dso);
		const enum name_gap dump_gap = binary_timed_jitdump(dump)
						       ? dump->dump_gap
						       : load_untimed_dump(binary, dump);

		gap = gap == GAP_NONE ? GAP_NONE : dump_gap;
	}
	symtab_mark_contested(&binary->symtab);
	return gap;
}

static enum name_gap load_symbols(struct binary *binary, const struct binary_files *small)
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
		return load_elf_symbols(binary, files_for(binary, small));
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
		symtab_add_jitdump(symtab, binary_jitdump(binary), true);
		return binary->dump_gap;
	case DSO_ANONYMOUS:
		return GAP_NONE;
	case DSO_UNMAPPED:
		break;
	}
	return GAP_UNMAPPED;
}

static void group_unnamed(struct binary *binary, const struct binary_files *small)
{
	const struct symbol_options *options = &binary->owner->context.options;

	if (options->stable_names || options->unnamed == UNNAMED_BY_DSO)
		symtab_group_by_dso(&binary->symtab, binary->dso);
	else if (options->unnamed == UNNAMED_BY_FUNCTION)
		symtab_group_by_function(&binary->symtab, binary->dso, files_for(binary, small));
}

/* A recording may have thousands of small libraries. Left open, each would take 30 KB. */
static void load_symtab(struct binary *binary)
{
	CLEANUP(binary_files_deinit) struct binary_files small = { 0 };
	struct symtab *symtab = &binary->symtab;

	symtab->outlives_files = binary_take_small_files(binary, &small);
	symtab->stable_names = binary->owner->context.options.stable_names;

	binary->gap = load_symbols(binary, &small);
	group_unnamed(binary, &small);
	if (symtab->outlives_files) {
		symtab_shrink(symtab);
		elf_file_close(binary->mini_debug_info);
		binary->mini_debug_info = NULL;
	}
	symtab_index(symtab);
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

bool binary_claims(struct binary *binary, u64 address)
{
	if (once_begin(&binary->claims_loaded)) {
		symtab_add_perf_map(&binary->claims, &binary->owner->context, binary->dso,
				    PROCESS_RUNNING);
		symtab_index(&binary->claims);
		once_finish(&binary->claims_loaded);
	}
	return symtab_find(&binary->claims, address);
}
