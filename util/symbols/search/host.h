/* The machine that makes the report, and whether it is the one that made a recording. */
#pragma once

#include "machine/dso.h"
#include "symbols/elf/elf_file.h"
#include "symbols/search/name_gap.h"

#include <sys/utsname.h>

struct host {
	struct utsname names;
	struct build_id kernel_id; /* of length 0 if the kernel does not tell */
	double now, booted;	   /* in seconds since 1970 */
};

void host_init(struct host *host);

/* False also if the recording names no host. */
bool host_made(const struct host *host, const struct origin *origin);

/* By the kernel's build id, or by its release where no id was recorded. */
bool host_runs_kernel_of(const struct host *host, const struct origin *origin);

/* The vdso of this process, or NULL. */
struct elf_file *host_vdso(void);

/*
 * For a DSO without a recorded build id: GAP_NONE if the file is the one that was mapped, as far as
 * its inode and age can tell.
 */
enum name_gap host_check_file(const struct host *host, const struct dso *dso,
			      const struct elf_file *file);

/*
 * Only a pid ties a JIT map or dump to its process, and one of this machine may have had the same.
 * So unless the recording names this host, or else has its kernel or its first program, the list
 * must have come here along with it. GAP_NONE if so.
 */
enum name_gap host_check_jit_arrival(const struct host *host, const struct origin *origin,
				     const struct stat *list);

/* The same; and unless another host is named, that the list was written while its process lived. */
enum name_gap host_check_jit_list(const struct host *host, const struct dso *jit,
				  enum process_fate fate, const struct stat *list);

/* Whether the file has the inode that was recorded. */
bool has_recorded_inode(const struct dso *dso, const struct elf_file *file);
