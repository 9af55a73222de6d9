#include "symbols/elf/elf_file.h"

#include "base/file.h"
#include "symbols/elf/build_ids.h"
#include "symbols/elf/inflate.h"

#include <errno.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/vfs.h>

static const u8 *bytes_at(const struct elf_file *file, u64 offset, u64 size)
{
	return offset <= file->size && size <= file->size - offset ? file->bytes + offset : NULL;
}

static void look_for_build_id(struct elf_file *file, u64 offset, u64 size)
{
	const u8 *notes = bytes_at(file, offset, size);

	if (!notes || file->whole_build_id)
		return;
	file->whole_build_id =
		notes_find_build_id(notes, size, file->swap, &file->whole_build_id_length);
	file->build_id = build_id_cut(file->whole_build_id, file->whole_build_id_length);
}

/* The result of elf_strptr() might not outlive the handle. */
static const char *string_at(const struct elf_file *file, const GElf_Shdr *table, u64 offset)
{
	const u8 *bytes = bytes_at(file, table->sh_offset, table->sh_size);
	struct cursor strings = cursor_over(bytes, bytes ? table->sh_size : 0, false);

	cursor_bytes(&strings, offset);
	return cursor_string(&strings);
}

static void read_sections(struct elf_file *file, Elf *elf)
{
	GElf_Shdr names = { 0 };
	size_t count, index_of_names;

	if (elf_getshdrnum(elf, &count) || elf_getshdrstrndx(elf, &index_of_names))
		return;
	gelf_getshdr(elf_getscn(elf, index_of_names), &names);
	vector_reserve(&file->sections, count);
	for (size_t i = 0; i < count; i++) {
		GElf_Shdr header;

		if (!gelf_getshdr(elf_getscn(elf, i), &header))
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

static void read_segments(struct elf_file *file, Elf *elf)
{
	GElf_Phdr header;
	size_t count;

	if (elf_getphdrnum(elf, &count))
		return;
	for (size_t i = 0; i < count && gelf_getphdr(elf, (int)i, &header); i++) {
		if (header.p_type == PT_LOAD)
			vector_push(&file->loads, header);
		else if (header.p_type == PT_GNU_EH_FRAME)
			file->eh_frame_hdr = header.p_vaddr;
		else if (header.p_type == PT_NOTE)
			look_for_build_id(file, header.p_offset, header.p_filesz);
	}
}

/* Closes the file and returns NULL if it is not ELF. */
static struct elf_file *read_headers(struct elf_file *file, const char *path)
{
	Elf *elf = elf_memory((char *)file->bytes, file->size);

	if (!gelf_getehdr(elf, &file->header)) {
		elf_end(elf);
		elf_file_close(file);
		errno = ENOEXEC;
		return NULL;
	}

	const u8 *identity = file->header.e_ident;
	file->path = xstrdup(path);
	file->swap = (identity[EI_DATA] == ELFDATA2LSB) != (BYTE_ORDER == LITTLE_ENDIAN);
	file->word_size = identity[EI_CLASS] == ELFCLASS64 ? sizeof(u64) : sizeof(u32);
	read_sections(file, elf);
	read_segments(file, elf);
	elf_end(elf);
	return file;
}

struct elf_file *elf_file_adopt(byte_vector *bytes, const char *path)
{
	struct elf_file *file = xmalloc(sizeof(*file));

	*file = (struct elf_file){ .bytes = bytes->items, .size = bytes->count, .copy = *bytes };
	*bytes = (byte_vector){ 0 };
	return read_headers(file, path);
}

static struct elf_file *open_contents(int fd, size_t size, const char *path)
{
	byte_vector inflated = { 0 };

	if (!size)
		return elf_file_adopt(&inflated, path);

	u8 *mapped = (u8 *)map_contents(fd, size);
	if (!mapped)
		return NULL;
	if (inflate_bytes(mapped, size, &inflated)) {
		munmap(mapped, size);
		return elf_file_adopt(&inflated, path);
	}

	struct elf_file *file = xmalloc(sizeof(*file));
	*file = (struct elf_file){ .bytes = mapped, .size = size };
	return read_headers(file, path);
}

/* The kernel's own files look regular, but reading one can block, or consume a trace. */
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

void elf_file_drop_pages(const struct elf_file *file)
{
	if (file->bytes != file->copy.items)
		madvise((void *)file->bytes, file->size, MADV_DONTNEED);
}

void elf_file_close(struct elf_file *file)
{
	if (!file)
		return;
	if (file->bytes != file->copy.items)
		munmap((void *)file->bytes, file->size);
	vector_deinit(&file->sections);
	vector_deinit(&file->loads);
	vector_deinit(&file->copy);
	free(file->path);
	free(file);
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

struct cursor elf_file_cursor_at(const struct elf_file *file, u64 address)
{
	vector_for_each(load, &file->loads) {
		const u8 *bytes = bytes_at(file, load->p_offset, load->p_filesz);
		const u64 offset = address - load->p_vaddr;

		if (bytes && offset < load->p_filesz)
			return cursor_over(bytes + offset, load->p_filesz - offset, file->swap);
	}
	return cursor_over(NULL, 0, file->swap);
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
