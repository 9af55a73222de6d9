#include "machine/catalog.h"

#include <elf.h>
#include <sys/mman.h>

#define KERNEL_NAME "[kernel.kallsyms]"
#define HUGETLB_FLAG 0x40000

void catalog_init(struct catalog *catalog, struct dso_table *dsos, struct origin *origin)
{
	*catalog = (struct catalog){ .dsos = dsos, .origin = origin, .jit = { dsos, origin } };
}

void catalog_deinit(struct catalog *catalog)
{
	listings_deinit(&catalog->listings);
	jit_processes_deinit(&catalog->jit);
	text_deinit(&catalog->scratch);
}

static struct dso *add_dso(struct catalog *catalog, struct dso wanted, const char *listed_as,
			   u64 code_size)
{
	const size_t known = catalog->dsos->all.count;

	wanted.origin = catalog->origin;
	struct dso *dso = dso_table_add(catalog->dsos, &wanted);
	if (dso->id >= known && !dso->mapped_id.length && listed_as)
		listings_add_dso(&catalog->listings, listed_as, dso, code_size);
	return dso;
}

/* `[foo_bar]` for /lib/modules/.../foo-bar.ko.xz; NULL if the path is not a module's. */
static const char *module_name(struct catalog *catalog, const char *path)
{
	static const char *const suffixes[] = { ".ko", ".ko.gz", ".ko.xz", ".ko.zst" };
	const char *file = basename(path);
	struct text *name = &catalog->scratch;

	if (*file == '[')
		return string_starts_with(file, "[kernel.") ? NULL : file;
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		if (!string_ends_with(file, suffixes[i]))
			continue;
		name->count = 0;
		text_printf(name, "[%.*s]", (int)(strlen(file) - strlen(suffixes[i])), file);
		vector_for_each(character, name)
			if (*character == '-')
				*character = '_';
		return text_string(name);
	}
	return NULL;
}

void catalog_list_build_id(struct catalog *catalog, const struct build_id_record *entry,
			   bool in_kernel)
{
	const char *name = in_kernel ? module_name(catalog, entry->path) : entry->path;

	if (!name) {
		name = KERNEL_NAME;
		catalog->kernel_path =
			catalog->kernel_path ?: pool_intern(&catalog->dsos->names, entry->path);
	}
	listings_add_id(&catalog->listings, name, &entry->id, &catalog->dsos->arena);
}

static bool starts_with_any(const char *path, const char *const *prefixes)
{
	/* Most start with a slash, so the second character rules most of them out. */
	while (*prefixes &&
	       !(path[0] && path[1] == (*prefixes)[1] && string_starts_with(path, *prefixes)))
		prefixes++;
	return *prefixes;
}

static bool has_no_file(const struct mmap_record *mmap)
{
	static const char *const prefixes[] = { "/dev/zero", "/anon_hugepage", "[heap]",
						"[stack",    "/SYSV",	       NULL };

	return string_equal(mmap->path, "//anon") || mmap->flags & HUGETLB_FLAG ||
	       starts_with_any(mmap->path, prefixes);
}

/* Memory that has a name, but no file to read symbols from. Only an ELF file has a build id. */
static bool is_named_memory(const struct mmap_record *mmap)
{
	static const char *const prefixes[] = { "/memfd:", "[anon:", "[anon_shmem:", NULL };

	return !mmap->build_id.length && starts_with_any(mmap->path, prefixes);
}

static bool is_jitdump(const char *path)
{
	const char *file = basename(path);

	return string_starts_with(file, "jit-") && string_ends_with(file, ".dump");
}

/* A 64-bit kernel, as an unknown one may be, gives 32-bit processes other code under that name. */
static bool is_compat_vdso(const struct origin *origin, const struct mmap_record *mmap)
{
	return mmap->start <= UINT32_MAX &&
	       (origin->elf_machine == EM_X86_64 || origin->elf_machine == EM_AARCH64 ||
		origin->elf_machine == EM_NONE);
}

static struct dso *user_dso(struct catalog *catalog, const struct mmap_record *mmap)
{
	struct dso wanted = { .name = basename(mmap->path), .path = mmap->path, .pid = mmap->pid };

	if (mmap->protection & PROT_EXEC && (has_no_file(mmap) || is_named_memory(mmap)))
		return jit_processes_dso(&catalog->jit, mmap->pid);
	if (has_no_file(mmap)) {
		wanted.kind = DSO_ANONYMOUS;
		return add_dso(catalog, wanted, NULL, 0);
	}

	wanted.kind = string_equal(mmap->path, "[vdso]") ? DSO_VDSO
		      : is_jitdump(mmap->path)		 ? DSO_JITDUMP
							 : DSO_FILE;
	wanted.mapped_id = mmap->build_id;
	wanted.identity =
		(struct file_identity){ mmap->major, mmap->minor, mmap->inode, mmap->generation };
	/* `perf inject --jit` makes up the generation of the files that it writes. */
	if (string_starts_with(wanted.name, "jitted-"))
		wanted.identity.generation = 0;
	if (wanted.kind == DSO_VDSO && is_compat_vdso(catalog->origin, mmap))
		wanted.path = "[vdso32]";

	struct dso *dso = add_dso(catalog, wanted, wanted.path,
				  mmap->protection & PROT_EXEC ? mmap->length : 0);
	if (dso->kind == DSO_FILE && mmap->protection & PROT_EXEC &&
	    !catalog->origin->first_program)
		catalog->origin->first_program = dso;
	if (dso->kind == DSO_JITDUMP)
		jit_processes_announce(&catalog->jit, mmap->pid, dso);
	return dso;
}

static struct mapping mapping_of(const struct mmap_record *mmap, struct dso *dso)
{
	struct mapping mapping = {
		.start = mmap->start,
		.end = mmap->start + MIN(mmap->length, UINT64_MAX - mmap->start),
		.dso = dso,
		.file_offset = mmap->file_offset,
		.protection = mmap->protection,
		.flags = mmap->flags,
	};

	/* perf 7.2 states no protection for the kernel's mappings. */
	if (dso && !dso->code_size && (mmap->protection & PROT_EXEC || dso_in_kernel(dso)))
		dso->code_size = mmap->length;
	if (dso && (dso->kind == DSO_FILE || dso->kind == DSO_JITDUMP))
		mapping.bias = mmap->file_offset - mmap->start;
	else if (dso && (dso->kind == DSO_VDSO || dso->kind > DSO_KERNEL))
		mapping.bias = -mmap->start;
	return mapping;
}

struct mapping catalog_user_mapping(struct catalog *catalog, const struct mmap_record *mmap)
{
	return mapping_of(mmap, user_dso(catalog, mmap));
}

static struct mapping core_kernel_mapping(struct catalog *catalog, const struct mmap_record *mmap)
{
	const char *path = catalog->kernel_path ?: KERNEL_NAME;
	const char *bracket = strchr(mmap->path, ']');
	struct dso wanted = {
		.kind = DSO_KERNEL,
		.name = strstr(path, "vmlinux") ? "[kernel.vmlinux]" : basename(path),
		.path = path,
		.mapped_id = mmap->build_id,
		.pid = mmap->pid,
		.base = mmap->start,
		.size = mmap->length,
		.reference_symbol = bracket ? bracket + 1 : "",
		.reference_address = mmap->file_offset,
	};

	/* `perf inject --mmap2-buildids` drops the reference, which is where the mapping starts. */
	if (!*wanted.reference_symbol && mmap->build_id.length) {
		wanted.reference_symbol = "_text";
		wanted.reference_address = mmap->start;
	}

	struct mapping mapping = mapping_of(mmap, add_dso(catalog, wanted, KERNEL_NAME, 0));
	catalog->origin->kernel = mapping.dso;
	if (!mapping.start && !mapping.end)
		mapping.end = UINT64_MAX; /* the recorder was not allowed to see addresses */
	return mapping;
}

struct mapping catalog_kernel_mapping(struct catalog *catalog, const struct mmap_record *mmap)
{
	if (string_starts_with(mmap->path, "[kernel.kallsyms"))
		return core_kernel_mapping(catalog, mmap);
	if (string_equal(mmap->path, "__entry_SYSCALL_64_trampoline")) {
		struct mapping alias = mapping_of(mmap, NULL);

		alias.dso = catalog->origin->kernel;
		alias.bias = mmap->file_offset - mmap->start;
		return alias;
	}
	/* A recorder that may not see addresses puts every module at 0. */
	if ((*mmap->path != '/' && *mmap->path != '[') || !mmap->start)
		return mapping_of(mmap, NULL);

	const struct dso wanted = {
		.kind = DSO_MODULE,
		.name = module_name(catalog, mmap->path) ?: basename(mmap->path),
		.path = mmap->path,
		.mapped_id = mmap->build_id,
		.pid = mmap->pid,
		.base = mmap->start,
		.size = mmap->length,
	};
	return mapping_of(mmap, add_dso(catalog, wanted, wanted.name, 0));
}

struct mapping catalog_ksymbol_mapping(struct catalog *catalog,
				       const struct ksymbol_record *ksymbol)
{
	const struct mmap_record range = { .start = ksymbol->address,
					   .length = ksymbol->length,
					   .protection = PROT_READ | PROT_EXEC };
	const struct dso wanted = {
		.kind = DSO_KSYMBOL,
		.name = ksymbol->name,
		.path = ksymbol->name,
		.pid = -1,
		.base = ksymbol->address,
		.size = ksymbol->length,
	};

	return mapping_of(&range, ksymbol->removed ? NULL : add_dso(catalog, wanted, NULL, 0));
}
