#include "symbols/elf/elf_file.h"

#include "base/cursor.h"
#include "base/file.h"
#include "symbols/elf/inflate.h"

#include <errno.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/vfs.h>

const u8 *notes_find_build_id(const void *notes, size_t size, bool swap, size_t *length)
{
	struct cursor cursor = cursor_over(notes, size, swap);

	while (cursor_left(&cursor)) {
		const u64 name_size = cursor_u32(&cursor);
		const u64 value_size = cursor_u32(&cursor);
		const u32 type = cursor_u32(&cursor);
		const char *name = cursor_bytes(&cursor, roundup(name_size, 4));
		const u8 *value = cursor_bytes(&cursor, value_size);

		if (value && value_size && type == NT_GNU_BUILD_ID &&
		    name_size == sizeof(ELF_NOTE_GNU) && !memcmp(name, ELF_NOTE_GNU, name_size)) {
			*length = value_size;
			return value;
		}
		cursor_bytes(&cursor, -value_size % 4);
	}
	return NULL;
}

struct build_id build_id_cut(const u8 *bytes, size_t length)
{
	struct build_id id = { .length = bytes ? MIN(length, BUILD_ID_LIMIT) : 0 };

	if (id.length)
		memcpy(id.bytes, bytes, id.length);
	return id;
}

bool build_id_matches(const struct build_id *recorded, const struct build_id *found)
{
	return found->length && !memcmp(recorded->bytes, found->bytes, BUILD_ID_LIMIT);
}

bool elf_file_is_swapped(const struct elf_file *file)
{
	return (file->header.e_ident[EI_DATA] == ELFDATA2LSB) != (BYTE_ORDER == LITTLE_ENDIAN);
}

static const u8 *bytes_at(const struct elf_file *file, u64 offset, u64 size)
{
	return offset <= file->image.size && size <= file->image.size - offset
		       ? file->image.bytes + offset
		       : NULL;
}

static void look_for_build_id(struct elf_file *file, u64 offset, u64 size)
{
	const u8 *notes = bytes_at(file, offset, size);

	if (!notes || file->whole_build_id)
		return;
	file->whole_build_id = notes_find_build_id(notes, size, elf_file_is_swapped(file),
						   &file->whole_build_id_length);
	file->build_id = build_id_cut(file->whole_build_id, file->whole_build_id_length);
}

/* Not by elf_strptr(), whose result would go with the handle. */
static const char *string_at(const struct elf_file *file, const GElf_Shdr *table, u64 offset)
{
	const u8 *bytes = bytes_at(file, table->sh_offset, table->sh_size);
	struct cursor strings = cursor_over(bytes, bytes ? table->sh_size : 0, false);

	cursor_bytes(&strings, offset);
	return cursor_string(&strings);
}

static void read_sections(struct elf_file *file)
{
	GElf_Shdr names = { 0 };
	size_t count, index_of_names;

	if (elf_getshdrnum(file->elf, &count) || elf_getshdrstrndx(file->elf, &index_of_names))
		return;
	gelf_getshdr(elf_getscn(file->elf, index_of_names), &names);
	vector_reserve(&file->sections, count);
	for (size_t i = 0; i < count; i++) {
		GElf_Shdr header;

		if (!gelf_getshdr(elf_getscn(file->elf, i), &header))
			return;
		*vector_extend(&file->sections, 1) = (struct elf_section){
			.header = header,
			.name = string_at(file, &names, header.sh_name),
			.bytes = header.sh_type == SHT_NOBITS
					 ? NULL
					 : bytes_at(file, header.sh_offset, header.sh_size),
		};
		if (header.sh_type == SHT_NOTE)
			look_for_build_id(file, header.sh_offset, header.sh_size);
	}
}

static void read_segments(struct elf_file *file)
{
	GElf_Phdr header;
	size_t count;

	if (elf_getphdrnum(file->elf, &count))
		return;
	for (size_t i = 0; i < count && gelf_getphdr(file->elf, (int)i, &header); i++) {
		if (header.p_type == PT_LOAD)
			vector_push(&file->loads, header);
		else if (header.p_type == PT_NOTE)
			look_for_build_id(file, header.p_offset, header.p_filesz);
	}
}

/*
 * Not elf_memory(), which would let libelf write to the section headers of a shared image. The
 * handle maps the file and outlives the descriptor.
 */
static Elf *map_descriptor(int fd)
{
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ_MMAP, NULL);

	if (elf_kind(elf) == ELF_K_ELF && elf_cntl(elf, ELF_C_FDREAD) == 0)
		return elf;
	if (elf_kind(elf) == ELF_K_ELF && errno == ENOMEM)
		out_of_memory();
	elf_end(elf);
	return NULL;
}

static struct elf_file *parse(struct elf_file *file, const char *path)
{
	file->image.path = xstrdup(path);
	if (!file->image.bytes || !gelf_getehdr(file->elf, &file->header)) {
		elf_file_close(file);
		errno = ENOEXEC;
		return NULL;
	}
	read_sections(file);
	read_segments(file);
	return file;
}

struct elf_file *elf_file_adopt(byte_vector *bytes, const char *path)
{
	struct elf_file *file = xcalloc(1, sizeof(*file));

	file->copy = *bytes;
	*bytes = (byte_vector){ 0 };
	file->image = (struct elf_image){ file->copy.items, file->copy.count };
	file->elf = elf_memory((char *)file->copy.items, file->copy.count);
	return parse(file, path);
}

static struct elf_file *open_contents(int fd, size_t size, const char *path)
{
	Elf *elf = map_descriptor(fd);

	if (!elf) {
		byte_vector bytes = { 0 };

		inflate_file(fd, &bytes);
		return elf_file_adopt(&bytes, path);
	}

	/* A mapping apart from libelf's, which can then be let go. */
	const u8 *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		out_of("memory, or of mappings (see vm.max_map_count)");

	struct elf_file *file = xcalloc(1, sizeof(*file));
	file->image = (struct elf_image){ bytes, size };
	file->elf = elf;
	return parse(file, path);
}

/* The kernel's own files look regular, but reading one can block, or take what is another's. */
static bool is_stored(int fd)
{
	struct statfs system;

	errno = EINVAL;
	return fstatfs(fd, &system) == 0 && system.f_type != PROC_SUPER_MAGIC &&
	       system.f_type != SYSFS_MAGIC && system.f_type != TRACEFS_MAGIC &&
	       system.f_type != DEBUGFS_MAGIC;
}

struct elf_file *elf_file_open(const char *path)
{
	struct stat status;
	CLEANUP(close_descriptor) const int fd = open_regular(path, &status);
	struct elf_file *file =
		fd < 0 || !is_stored(fd) ? NULL : open_contents(fd, status.st_size, path);
	u32 generation[2] = { 0 }; /* declared as a long, but file systems store an int */

	if (!file)
		return NULL;
	file->status = status;
	if (ioctl(fd, FS_IOC_GETVERSION, generation) == 0)
		file->generation = generation[0];
	return file;
}

static bool is_mapped(const struct elf_file *file)
{
	return file->image.bytes != file->copy.items;
}

void elf_file_rest(struct elf_file *file)
{
	elf_end(file->elf);
	file->elf = NULL;
	if (is_mapped(file))
		madvise((void *)file->image.bytes, file->image.size, MADV_DONTNEED);
}

void elf_file_close(struct elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	if (is_mapped(file))
		munmap((void *)file->image.bytes, file->image.size);
	vector_deinit(&file->sections);
	vector_deinit(&file->loads);
	vector_deinit(&file->copy);
	free((char *)file->image.path);
	free(file);
}

static bool is_unchanged(const struct stat *before, const struct stat *now)
{
	return before->st_dev == now->st_dev && before->st_ino == now->st_ino &&
	       before->st_mtim.tv_sec == now->st_mtim.tv_sec &&
	       before->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

Elf *elf_image_open(const struct elf_image *image)
{
	const struct elf_file *file = (const struct elf_file *)image;
	struct stat status;
	CLEANUP(close_descriptor)
	const int fd = file->copy.count ? memfd_create("elf", MFD_CLOEXEC)
					: open_regular(image->path, &status);

	if (fd < 0 || (file->copy.count ? !write_fully(fd, image->bytes, image->size)
					: !is_unchanged(&file->status, &status)))
		return NULL;
	return map_descriptor(fd);
}

const struct elf_section *elf_file_section(const struct elf_file *file, const char *name)
{
	vector_for_each(section, &file->sections) {
		if (string_equal(section->name, name))
			return section->bytes ? section : NULL;
	}
	return NULL;
}

const struct elf_section *elf_file_section_of_type(const struct elf_file *file, u32 type)
{
	vector_for_each(section, &file->sections) {
		if (section->header.sh_type == type && section->bytes)
			return section;
	}
	return NULL;
}

bool elf_file_has_code(const struct elf_file *file)
{
	vector_for_each(section, &file->sections) {
		if (section->header.sh_flags & SHF_EXECINSTR && !section->bytes)
			return false;
	}
	return true;
}

bool elf_file_has_dwarf(const struct elf_file *file)
{
	return elf_file_section(file, ".debug_info") || elf_file_section(file, ".zdebug_info");
}

bool elf_file_is_program(const struct elf_file *file)
{
	return file->header.e_type == ET_EXEC || elf_file_section(file, ".interp");
}

bool elf_file_maps_as_code(const struct elf_file *file, u64 start, u64 end)
{
	vector_for_each(load, &file->loads) {
		const u64 page = MAX(load->p_align, 1);

		if (load->p_flags & PF_X && start < end &&
		    start >= load->p_offset - load->p_offset % page &&
		    end <= roundup(load->p_offset + load->p_filesz, page))
			return true;
	}
	return false;
}
