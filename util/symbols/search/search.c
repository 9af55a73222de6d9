#include "symbols/search/search.h"

#include "symbols/elf/build_ids.h"
#include "symbols/elf/elf_table.h"

#include <errno.h>
#include <zlib.h>

struct search {
	const struct search_context *context;
	const struct dso *dso;
	struct binary_files *files;
	struct build_id id; /* the recorded one, else that of the file which passed for the DSO */
	const u32 *crc;	    /* what a debuglink promises, while that is followed */
};

char *search_rooted(const struct search_context *context, const char *path)
{
	if (context->options.symfs_flat)
		return xasprintf("%s/%s", context->root, basename(path));
	return xasprintf("%s%s%s", context->root, *context->root && *path != '/' ? "/" : "", path);
}

/* A copy that was cut short, as by a full disk, serves only until a whole one is found. */
static bool has_whole_code(const struct binary_files *files)
{
	return files->code && !elf_file_is_cut(files->code);
}

static bool is_complete(const struct binary_files *files)
{
	return has_whole_code(files) && files->names && files->debug;
}

/* Uses a file, which is known to be right, for each role that it can play and no other file has. */
static void employ(struct search *search, struct elf_file *file, enum symtab_source source)
{
	struct binary_files *files = search->files;

	if (!has_whole_code(files) && elf_file_has_code(file) &&
	    (!files->code || !elf_file_is_cut(file))) {
		files->code = file;
		files->code_source = source;
	}
	if (!files->names && elf_file_section_of_type(file, SHT_SYMTAB)) {
		files->names = file;
		files->names_source = source;
	}
	if (!files->debug && elf_file_has_dwarf(file))
		files->debug = file;
	if (file == files->code || file == files->names || file == files->debug)
		vector_push(&files->owned, file);
	else
		elf_file_close(file);
}

static bool is_same_build(const struct search *search, const struct elf_file *file)
{
	if (search->id.length && (file->build_id.length || !search->crc))
		return build_id_matches(&search->id, &file->build_id);
	return search->crc && crc32_z(0, file->bytes, file->size) == *search->crc;
}

static void consider(struct search *search, struct elf_file *file, enum symtab_source source)
{
	if (file && is_same_build(search, file)) {
		employ(search, file, source);
		return;
	}
	search->files->met_other_debug |= file && !elf_file_has_code(file);
	elf_file_close(file);
}

/* Frees the path, which may be NULL. */
static void try_path(struct search *search, enum symtab_source source, char *path)
{
	if (path && !is_complete(search->files))
		consider(search, elf_file_open(path), source);
	free(path);
}

/* Tries a path of the recorded machine: under --symfs, or in the root of its live process. */
PRINTF_LIKE(3, 4)
static void try_recorded(struct search *search, enum symtab_source source, const char *format, ...)
{
	CLEANUP(text_deinit) struct text path = { 0 };
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(&path, format, arguments);
	va_end(arguments);
	try_path(search, source, search_rooted(search->context, text_string(&path)));
	if (search->dso->kind == DSO_FILE && !search->files->names && !*search->context->root)
		try_path(search, source,
			 xasprintf("/proc/%d/root%s", search->dso->pid, text_string(&path)));
}

/* A recording may have padded a short id with zeros, which the paths do not have. */
static void try_id_paths(struct search *search, enum symtab_source source, const char *folder,
			 const char *suffix)
{
	const struct build_id *id = &search->id;

	for (size_t length = id->length; length; length -= MIN(length, sizeof(u32))) {
		try_path(search, source, build_id_path(folder, id->bytes, length, suffix));
		if (length < sizeof(u32) || load_u32(id->bytes + length - sizeof(u32), false))
			break;
	}
}

static void try_cache(struct search *search)
{
	const char *cache = search->context->cache;

	try_id_paths(search, FROM_CACHE, cache, search->dso->kind == DSO_VDSO ? "/vdso" : "/elf");
	try_id_paths(search, FROM_CACHED_DEBUG, cache, "/debug");
	try_id_paths(search, FROM_CACHE, cache, ""); /* the layout of old versions of perf */
}

static void try_debug_tree(struct search *search, const struct elf_file *original)
{
	AUTO_FREE char *tree = xasprintf("%s" DEBUG_TREE, search->context->root);

	if (original && original->whole_build_id) {
		AUTO_FREE char *path = build_id_path(DEBUG_TREE, original->whole_build_id,
						     original->whole_build_id_length, ".debug");

		try_recorded(search, FROM_BUILD_ID, "%s", path);
	} else {
		try_id_paths(search, FROM_BUILD_ID, tree, ".debug");
	}
}

static void try_debuginfod(struct search *search)
{
	struct debuginfod *server = search->context->debuginfod;
	const struct binary_files *files = search->files;
	const struct elf_file *code = files->code;
	const u8 *id = code ? code->whole_build_id : search->id.bytes;
	const size_t length = code ? code->whole_build_id_length : search->id.length;

	if (!server || !length)
		return;
	if (!files->names || !files->debug)
		try_path(search, FROM_BUILD_ID, debuginfod_fetch(server, FETCH_DEBUG, id, length));
	if (!has_whole_code(files))
		try_path(search, FROM_BUILD_ID, debuginfod_fetch(server, FETCH_CODE, id, length));
}

static int folder_length(const char *path)
{
	return (int)(basename(path) - path);
}

static void follow_debuglink(struct search *search, const struct elf_file *file, const char *path)
{
	const struct elf_section *section = file ? elf_file_section(file, ".gnu_debuglink") : NULL;

	if (!section)
		return;

	struct cursor link = elf_section_cursor(file, section);
	const char *name = cursor_string(&link);
	cursor_bytes(&link, -(strlen(name) + 1) % sizeof(u32));
	const u32 crc = cursor_u32(&link);
	if (link.failed)
		return;

	const int folder = folder_length(path);
	search->crc = &crc;
	try_path(search, FROM_DEBUGLINK, xstrdup(name));
	try_recorded(search, FROM_DEBUGLINK, "%.*s%s", folder, path, name);
	try_recorded(search, FROM_DEBUGLINK, "%.*s.debug/%s", folder, path, name);
	try_recorded(search, FROM_DEBUGLINK, DEBUG_TREE "%.*s%s", folder, path, name);
	search->crc = NULL;
}

/* Why a file found by its path is not the DSO, or GAP_NONE. */
static enum name_gap check_original(const struct search *search, const struct elf_file *file)
{
	const struct search_context *context = search->context;

	if (!file)
		return errno == ENOENT || errno == ENOTDIR ? GAP_MISSING : GAP_UNREADABLE;
	if (search->id.length)
		return is_same_build(search, file) ? GAP_NONE : GAP_REBUILT;
	/* Whoever names a folder of copies vouches for them. */
	return context->options.symfs ? GAP_NONE
				      : host_check_file(&context->host, search->dso, file);
}

/* The pid may be another process's by now, so a file must have the recorded build id or inode. */
static struct elf_file *open_through_process(const struct search *search, const char *link,
					     const char *path)
{
	AUTO_FREE char *inside = xasprintf("/proc/%d/%s%s", search->dso->pid, link, path);
	struct elf_file *file = elf_file_open(inside);

	if (file && (search->id.length || has_recorded_inode(search->dso, file)) &&
	    check_original(search, file) == GAP_NONE)
		return file;
	elf_file_close(file);
	return NULL;
}

/* The file that was mapped, if it is still at its path or within reach of its process. */
static struct elf_file *open_original(struct search *search, const char *path)
{
	AUTO_FREE char *rooted = search_rooted(search->context, path);
	struct elf_file *file = elf_file_open(rooted);

	search->files->gap = check_original(search, file);
	if (search->files->gap == GAP_NONE)
		return file;
	elf_file_close(file);
	if (search->dso->kind != DSO_FILE || *search->context->root)
		return NULL;
	return open_through_process(search, "root", path)
		       ?: open_through_process(search, "exe", "");
}

/* The path without the kernel's mark, if there is a build id to check what is there now. */
static char *undeleted_path(const struct search *search)
{
	static const char mark[] = " (deleted)";
	const struct dso *dso = search->dso;
	const bool strip = string_ends_with(dso->path, mark) && search->id.length;

	return xstrndup(dso->path, strlen(dso->path) - (strip ? strlen(mark) : 0));
}

static enum symtab_source source_of_original(const struct dso *dso, const struct elf_file *file)
{
	if (dso->kind != DSO_MODULE)
		return FROM_FILE;
	return file->copy.count ? FROM_COMPRESSED_MODULE : FROM_MODULE;
}

/* In perf's order, so that the same file supplies the names. */
static void search_by_path(struct search *search)
{
	AUTO_FREE char *path = undeleted_path(search);
	struct elf_file *original = *path == '[' ? NULL : open_original(search, path);

	if (original)
		search->id = original->build_id;
	follow_debuglink(search, original, path);
	if (search->id.length) {
		try_cache(search);
		try_recorded(search, FROM_DEBUG_SUFFIX, DEBUG_TREE "%s.debug", path);
		try_recorded(search, FROM_DEBUG_TREE, DEBUG_TREE "%s", path);
		try_debug_tree(search, original ?: search->files->code);
	}
	if (original)
		employ(search, original, source_of_original(search->dso, original));
	else
		follow_debuglink(search, search->files->code, path);
	if (!search->id.length)
		return;
	try_recorded(search, FROM_DEBUG_FOLDER, "%.*s.debug/%s", folder_length(path), path,
		     basename(path));
	if (string_starts_with(path, "/usr/lib/"))
		try_recorded(search, FROM_DEBUG_TREE_WITHOUT_USR, DEBUG_TREE "%s",
			     path + strlen("/usr"));
}

static void search_vdso(struct search *search)
{
	const struct dso *dso = search->dso;
	struct elf_file *own = host_vdso();

	search->files->gap =
		search->id.length || dso->origin->release ? GAP_OTHER_KERNEL : GAP_UNKNOWN_VDSO;
	if (own && !search->id.length && string_equal(dso->path, "[vdso]") &&
	    host_runs_kernel_of(&search->context->host, dso->origin)) {
		search->id = own->build_id;
		employ(search, own, FROM_FILE);
	} else {
		consider(search, own, FROM_FILE);
	}
	try_cache(search);
	try_debug_tree(search, search->files->code);
}

/* Without a build id, a vmlinux is known by the release in its path and by where it ran. */
static void try_vmlinux_of_release(struct search *search, const char *before, const char *after)
{
	const struct dso *dso = search->dso;
	AUTO_FREE char *path = xasprintf("%s%s%s", before, dso->origin->release, after);
	AUTO_FREE char *rooted = search_rooted(search->context, path);
	struct elf_file *file = is_complete(search->files) ? NULL : elf_file_open(rooted);
	u64 linked;

	if (file && !search->id.length && elf_symbol_value(file, dso->reference_symbol, &linked) &&
	    linked == dso->reference_address)
		employ(search, file, FROM_VMLINUX);
	else
		consider(search, file, FROM_VMLINUX);
}

static void search_vmlinux(struct search *search)
{
	try_cache(search);
	if (search->id.length) {
		try_path(search, FROM_VMLINUX, search_rooted(search->context, "vmlinux"));
		try_recorded(search, FROM_VMLINUX, "/boot/vmlinux");
	}
	if (search->dso->origin->release) {
		try_vmlinux_of_release(search, "/boot/vmlinux-", "");
		try_vmlinux_of_release(search, DEBUG_TREE "/boot/vmlinux-", "");
		try_vmlinux_of_release(search, "/lib/modules/", "/build/vmlinux");
		try_vmlinux_of_release(search, DEBUG_TREE "/lib/modules/", "/vmlinux");
		try_vmlinux_of_release(search, DEBUG_TREE "/boot/vmlinux-", ".debug");
	}
	try_debug_tree(search, NULL);
	try_debuginfod(search);
}

static void search_kernel(struct search *search)
{
	const struct symbol_options *options = &search->context->options;
	const struct dso *dso = search->dso;

	search->files->gap = GAP_OTHER_KERNEL;
	if (options->vmlinux) {
		struct elf_file *file = elf_file_open(options->vmlinux);

		if (file && !search->id.length)
			employ(search, file, FROM_VMLINUX);
		else
			consider(search, file, FROM_VMLINUX);
	} else if (!options->ignore_vmlinux && kernel_has_reference(dso)) {
		search_vmlinux(search);
	}
	search->files->names_source = FROM_VMLINUX;
}

/* How far above its linked address the kernel ran. */
static u64 kernel_shift(const struct dso *kernel, const struct elf_file *names)
{
	u64 linked;

	if (!names || !kernel_has_reference(kernel) ||
	    !elf_symbol_value(names, kernel->reference_symbol, &linked))
		return 0;
	return kernel->reference_address - linked;
}

static void lay_out(const struct dso *dso, struct binary_files *files)
{
	const struct elf_file *file = files->code ?: files->names ?: files->debug;

	if (!file)
		return;
	if (dso->kind == DSO_MODULE)
		layout_of_module(&files->layout, files->names ?: file);
	else if (dso->kind != DSO_KERNEL)
		layout_of_program(&files->layout, file);
	else if (files->names)
		layout_of_kernel(&files->layout, file, kernel_shift(dso, files->names));
}

void search_files(const struct search_context *context, const struct dso *dso,
		  const struct build_id *build_id, struct binary_files *files)
{
	struct search search = { .context = context, .dso = dso, .files = files };

	if (build_id)
		search.id = *build_id;
	files->gap = GAP_MISSING;
	if (dso->kind == DSO_FILE || dso->kind == DSO_MODULE) {
		search_by_path(&search);
		try_debuginfod(&search);
	} else if (dso->kind == DSO_VDSO) {
		search_vdso(&search);
		try_debuginfod(&search);
	} else if (dso->kind == DSO_KERNEL) {
		search_kernel(&search);
	}
	lay_out(dso, files);
}

void binary_files_deinit(struct binary_files *files)
{
	vector_for_each(file, &files->owned)
		elf_file_close(*file);
	vector_deinit(&files->owned);
	layout_deinit(&files->layout);
}
