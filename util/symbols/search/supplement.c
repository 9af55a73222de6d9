#include "symbols/search/supplement.h"

#include "base/file.h"
#include "symbols/elf/build_ids.h"

struct supplement_link {
	const char *path;
	const u8 *id;
	size_t id_length;
};

/* GNU's section, or that of DWARF 5, which calls the id a checksum. */
static struct supplement_link read_link(const struct elf_file *file, bool of_supplement)
{
	const struct elf_section *gnu = elf_file_section(file, ".gnu_debugaltlink");
	const struct elf_section *section = gnu ?: elf_file_section(file, ".debug_sup");
	struct supplement_link link = { 0 };

	if (!section)
		return link;

	struct cursor cursor = elf_section_cursor(file, section);
	if (!gnu) {
		cursor_u16(&cursor); /* the version */
		if (cursor_u8(&cursor) != of_supplement)
			return link;
	}
	link.path = cursor_string(&cursor);
	link.id_length = gnu ? cursor_left(&cursor) : cursor_u8(&cursor);
	link.id = cursor_bytes(&cursor, link.id_length);
	return link;
}

/* Frees the path, which may be NULL. */
static struct elf_file *open_if_linked(const struct supplement_link *link, char *path)
{
	struct elf_file *file = path ? elf_file_open(path) : NULL;

	free(path);
	if (!file)
		return NULL;

	const struct supplement_link own = read_link(file, true);
	const u8 *id = own.id ?: file->whole_build_id;
	const size_t length = own.id ? own.id_length : file->whole_build_id_length;
	if (id && length == link->id_length && !memcmp(id, link->id, length))
		return file;
	elf_file_close(file);
	return NULL;
}

/* A relative link starts from where the debug file really is, not from a symbolic link to it. */
static char *linked_path(const struct search_context *context, const struct elf_file *debug,
			 const char *path)
{
	if (*path == '/')
		return search_rooted(context, path);

	AUTO_FREE char *real = realpath(debug->path, NULL);
	return real ? path_beside(real, path) : NULL;
}

struct supplement search_supplement(const struct search_context *context, const struct dso *dso,
				    const struct elf_file *debug)
{
	const struct supplement_link link = read_link(debug, false);

	if (!link.id || !link.id_length)
		return (struct supplement){ 0 };

	AUTO_FREE char *tree = xasprintf("%s" DEBUG_TREE, context->root);
	struct elf_file *file = open_if_linked(&link, linked_path(context, debug, link.path));
	/* The debug file may be a copy in the build-id cache. */
	if (!file && *link.path != '/') {
		AUTO_FREE char *original = search_rooted(context, dso->path);

		file = open_if_linked(&link, path_beside(original, link.path));
	}
	if (!file)
		file = open_if_linked(&link,
				      build_id_path(tree, link.id, link.id_length, ".debug"));
	if (!file && context->debuginfod)
		file = open_if_linked(&link, debuginfod_fetch(context->debuginfod, FETCH_DEBUG,
							      link.id, link.id_length));
	return (struct supplement){ file, file ? NULL : link.path };
}
