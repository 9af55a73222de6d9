/* The set of all binaries: checking its options, and finding the binary of a DSO. */
#include "base/file.h"
#include "base/workers.h"
#include "symbols/binary_private.h"

#include <errno.h>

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
	/* That name is how perf is told to do without a cache. */
	if (options->cache_given && !string_equal(options->build_id_cache, "/dev/null"))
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
	symtab_deinit(&binary->claims);
	elf_file_close(binary->mini_debug_info);
	elf_file_close(binary->supplement.file);
	vector_deinit(&binary->go);
	if (binary->dump)
		jitdump_deinit(binary->dump);
	free(binary->dump);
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

static struct dso_facts facts_of(const struct dso *dso)
{
	const struct build_id *build_id = dso->build_id; /* before the candidates that replace it */

	return (struct dso_facts){
		.build_id = build_id,
		.kernel_id = kernel_id_for(dso),
		/* They are told apart by the size of its code. */
		.candidates = dso->kind == DSO_FILE && dso->code_size ? dso->candidates : NULL,
		.dumps = dso->dumps,
		.fate = dso->fate,
	};
}

static bool same_facts(const struct dso_facts *a, const struct dso_facts *b)
{
	return a->build_id == b->build_id && a->kernel_id == b->kernel_id &&
	       a->candidates == b->candidates && a->dumps == b->dumps && a->fate == b->fate;
}

struct binary *binaries_get(struct binaries *binaries, const struct dso *dso)
{
	LOCKED(&binaries->lock);
	const struct dso_facts facts = facts_of(dso);

	while (binaries->by_dso.count <= dso->id)
		vector_push(&binaries->by_dso, NULL);

	struct binary *known = binaries->by_dso.items[dso->id];
	if (known && same_facts(&known->facts, &facts))
		return known;

	struct binary *binary = xmalloc(sizeof(*binary));
	*binary = (struct binary){
		.owner = binaries,
		.dso = dso,
		.facts = facts,
		.superseded = known,
	};
	binaries->by_dso.items[dso->id] = binary;
	return binary;
}
