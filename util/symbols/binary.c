/* The files of one binary, each found at first use. */
#include "symbols/binary_private.h"
#include "symbols/elf/build_ids.h"
#include "symbols/search/candidates.h"

/* Files of up to this size in all take next to no time to open again. */
#define SMALL_FILES MiB

const struct dso *binary_dso(const struct binary *binary)
{
	return binary->dso;
}

static void find_files(struct binary *binary)
{
	const struct search_context *context = &binary->owner->context;

	if (binary->facts.candidates)
		search_among(context, binary->dso, binary->facts.candidates, &binary->files);
	else
		search_files(context, binary->dso, binary->facts.build_id, &binary->files);
}

const struct binary_files *binary_files(struct binary *binary)
{
	if (once_begin(&binary->files_found)) {
		find_files(binary);
		once_finish(&binary->files_found);
	}
	return &binary->files;
}

static bool are_small(const struct binary_files *files)
{
	size_t size = 0;

	vector_for_each(file, &files->owned)
		size += (*file)->size;
	return size && size <= SMALL_FILES;
}

bool binary_take_small_files(struct binary *binary, struct binary_files *files)
{
	if (binary->dso->kind != DSO_FILE || !once_begin(&binary->files_found))
		return false;
	find_files(binary);
	if (!are_small(&binary->files)) {
		once_finish(&binary->files_found);
		return false;
	}
	*files = binary->files;
	binary->lacks_debug = !files->debug;
	binary->files = (struct binary_files){ 0 };
	once_cancel(&binary->files_found);
	return true;
}

char *binary_rooted_path(const struct binary *binary, const char *path)
{
	return search_rooted(&binary->owner->context, path);
}

const struct elf_file *binary_code(struct binary *binary)
{
	return binary_files(binary)->code;
}

const struct elf_file *binary_debug(struct binary *binary)
{
	return binary->lacks_debug ? NULL : binary_files(binary)->debug;
}

static u64 hash_of_code(struct binary *binary, const struct elf_file *code)
{
	if (once_begin(&binary->code_hashed)) {
		binary->code_hash = hash_bytes(code->bytes, code->size);
		once_finish(&binary->code_hashed);
	}
	return binary->code_hash;
}

bool binaries_share_code(struct binaries *binaries, const struct dso *one, const struct dso *other)
{
	if (one == other)
		return true;

	struct binary *first = binaries_get(binaries, one), *second = binaries_get(binaries, other);
	const struct elf_file *a = binary_code(first), *b = binary_code(second);

	if (!a || !b)
		return a == b;
	if (a->build_id.length)
		return build_id_matches(&a->build_id, &b->build_id);
	return a->size == b->size && hash_of_code(first, a) == hash_of_code(second, b);
}

struct supplement binary_debug_supplement(struct binary *binary)
{
	const struct elf_file *debug = binary_files(binary)->debug;

	if (debug && once_begin(&binary->supplement_found)) {
		binary->supplement = search_supplement(&binary->owner->context, binary->dso, debug);
		once_finish(&binary->supplement_found);
	}
	return binary->supplement;
}

bool binary_elf_address(struct binary *binary, u64 address, u64 *elf_address)
{
	return layout_to_elf(&binary_files(binary)->layout, address, elf_address);
}

bool binary_dso_address(struct binary *binary, u64 elf_address, u64 *address)
{
	const struct binary_files *files = binary_files(binary);
	const struct elf_section *text =
		files->code ? elf_file_section(files->code, ".text") : NULL;

	return layout_from_elf(&files->layout, text ? text - files->code->sections.items : 0,
			       elf_address, address);
}

bool binary_is_program_text(struct binary *binary, u64 start, u64 end)
{
	const struct elf_file *code = binary_files(binary)->code;

	return code && elf_file_is_program(code) && elf_file_maps_as_code(code, start, end);
}

const struct go_function *binary_go_function(struct binary *binary, u64 elf_address)
{
	const struct elf_file *code = binary_files(binary)->code;

	if (code && once_begin(&binary->go_read)) {
		binary->go = go_functions_of(code);
		once_finish(&binary->go_read);
	}
	return go_function_at(&binary->go, elf_address);
}

const struct jitdump *binary_jitdump(struct binary *binary)
{
	if (once_begin(&binary->dump_read)) {
		binary->dump = xmalloc(sizeof(*binary->dump));
		binary->dump_gap = jitdump_init(binary->dump, &binary->owner->context, binary->dso);
		once_finish(&binary->dump_read);
	}
	return binary->dump;
}

const struct jitdump *binary_timed_jitdump(struct binary *binary)
{
	const struct dso *dso = binary->dso;

	if (once_begin(&binary->dump_judged)) {
		binary->dump_is_timed = dso->origin->has_monotonic_times &&
					!jitdump_may_be_growing(dso) &&
					!binary_jitdump(binary)->counts_cycles;
		once_finish(&binary->dump_judged);
	}
	return binary->dump_is_timed ? binary->dump : NULL;
}
