#include "symbols/search/host.h"

#include "base/clock.h"
#include "base/file.h"
#include "symbols/elf/build_ids.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/sysmacros.h>

/* Files that came onto this machine within this time of each other were copied together. */
#define COPYING_SECONDS 600

void host_init(struct host *host)
{
	struct stat status;
	CLEANUP(close_descriptor) const int fd = open_regular("/sys/kernel/notes", &status);
	u8 notes[4 * KiB];
	const ssize_t size = fd < 0 ? 0 : read_fully(fd, notes, sizeof(notes));
	size_t length = 0;
	const u8 *id = notes_find_build_id(notes, MAX(size, 0), false, &length);

	*host = (struct host){ .kernel_id = build_id_cut(id, length) };
	uname(&host->names);
	host->now = clock_seconds(CLOCK_REALTIME);
	host->booted = host->now - clock_seconds(CLOCK_BOOTTIME);
}

bool host_made(const struct host *host, const struct origin *origin)
{
	return origin->hostname && string_equal(origin->hostname, host->names.nodename);
}

static bool is_other_host(const struct host *host, const struct origin *origin)
{
	return origin->hostname && !host_made(host, origin);
}

static bool runs_release_of(const struct host *host, const struct origin *origin)
{
	return origin->release && string_equal(origin->release, host->names.release);
}

bool host_runs_kernel_of(const struct host *host, const struct origin *origin)
{
	const struct dso *kernel = origin->kernel;
	const struct build_id *recorded = kernel ? kernel->build_id : NULL;

	if (recorded)
		return build_id_matches(recorded, &host->kernel_id);
	return runs_release_of(host, origin);
}

struct elf_file *host_vdso(void)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
	/* The section headers end the file. */
	const size_t size =
		header ? header->e_shoff + (size_t)header->e_shnum * header->e_shentsize : 0;
	byte_vector bytes = { 0 };

	if (!size)
		return NULL;
	memcpy(vector_extend(&bytes, size), header, size);
	return elf_file_adopt(&bytes, "[vdso]");
}

static bool is_on_recorded_device(const struct dso *dso, const struct elf_file *file)
{
	return makedev(dso->identity.major, dso->identity.minor) == file->status.st_dev;
}

/* Overlay and btrfs mounts show stat() another device, and may use the inode's high bits. */
bool has_recorded_inode(const struct dso *dso, const struct elf_file *file)
{
	const struct file_identity *recorded = &dso->identity;

	if (!recorded->inode || (u32)recorded->inode != (u32)file->status.st_ino)
		return false;
	return !recorded->generation || !file->generation || !is_on_recorded_device(dso, file) ||
	       (u32)recorded->generation == file->generation;
}

static bool changed_since(const struct timespec *modified, const struct timespec *time)
{
	return time->tv_sec && timespec_compare(*modified, *time) > 0;
}

enum name_gap host_check_file(const struct host *host, const struct dso *dso,
			      const struct elf_file *file)
{
	const struct origin *origin = dso->origin;
	const bool same_release = runs_release_of(host, origin);

	if (!has_recorded_inode(dso, file)) {
		if (is_other_host(host, origin) &&
		    (dso->identity.inode || (origin->release && !same_release)))
			return GAP_OTHER_HOST;
		if (dso->identity.inode &&
		    (host_made(host, origin) || is_on_recorded_device(dso, file)))
			return GAP_REBUILT;
		if (!origin->hostname && (dso->identity.inode || !same_release))
			return GAP_UNKNOWN_HOST;
	}
	return changed_since(&file->status.st_mtim, &origin->finished) ? GAP_REBUILT : GAP_NONE;
}

/*
 * Records count their time from the boot, by a clock that may drift from the time of day. Returns a
 * time of day that is not after the process began, or 0 if the times cannot be of this boot.
 */
static double earliest_start(const struct host *host, const struct dso *jit)
{
	const double most_drift = 0.001, most_offset = 2;
	const double uptime = (double)jit->process_start / (double)NANOSECONDS;
	const double start = host->booted + uptime * (1 - most_drift) - most_offset;
	const struct timespec *finished = &jit->origin->finished;

	if (!jit->process_start)
		return 0;
	return start < (finished->tv_sec ? timespec_seconds(*finished) : host->now) ? start : 0;
}

/* For a recording that names no host. */
static bool seems_local(const struct host *host, const struct origin *origin)
{
	const struct dso *program = origin->first_program;
	struct elf_file *file = program ? elf_file_open(program->path) : NULL;
	const bool has_program =
		file &&
		(program->mapped_id.length ? build_id_matches(&program->mapped_id, &file->build_id)
					   : has_recorded_inode(program, file));

	elf_file_close(file);
	return has_program || host_runs_kernel_of(host, origin);
}

/* No copying tool can preserve st_ctime, so it tells when a file came here. */
enum name_gap host_check_jit_arrival(const struct host *host, const struct origin *origin,
				     const struct stat *list)
{
	if (origin->hostname ? host_made(host, origin) : seems_local(host, origin))
		return GAP_NONE;
	return origin->arrived && llabs(list->st_ctime - origin->arrived) <= COPYING_SECONDS
		       ? GAP_NONE
		       : GAP_LOCAL_JIT_MAP;
}

enum name_gap host_check_jit_list(const struct host *host, const struct dso *jit,
				  enum process_fate fate, const struct stat *list)
{
	if (fate == PROCESS_PID_REUSED)
		return GAP_STALE_JIT_MAP;
	if (!is_other_host(host, jit->origin) &&
	    (timespec_seconds(list->st_mtim) < earliest_start(host, jit) ||
	     (fate == PROCESS_ENDED && changed_since(&list->st_mtim, &jit->origin->finished))))
		return GAP_STALE_JIT_MAP;
	return host_check_jit_arrival(host, jit->origin, list);
}
