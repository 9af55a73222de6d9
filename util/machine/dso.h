/* What a recording says about each object that was mapped. Nothing here looks at the disk. */
#pragma once

#include "base/pool.h"
#include "session/format/build_id.h"

#include <stdatomic.h>
#include <time.h>

/* The kind decides what an address within the DSO means. */
enum dso_kind {
	DSO_UNMAPPED,  /* absolute; stands for every address that no map covers */
	DSO_FILE,      /* file offset */
	DSO_VDSO,      /* file offset */
	DSO_ANONYMOUS, /* absolute; data without a file */
	DSO_JIT,       /* absolute; code without a file, in process `pid` */
	DSO_JITDUMP,   /* offset in the dump file */
	DSO_KERNEL,    /* absolute */
	DSO_MODULE,    /* offset from `base` */
	DSO_KSYMBOL, /* offset from `base`; a BPF program or the like, one symbol of `size` bytes */
};

/* The machine that made a recording. Strings are NULL where the recording does not say. */
struct origin {
	const char *hostname;
	const char *release;
	const char *kallsyms; /* the path of the copy that `perf record --kcore` saved */
	u16 elf_machine;
	bool has_monotonic_times; /* `perf record -k mono`, the clock of jitdump files */
	u32 lbr_ring_size; /* `branches` among the CPU's PMU capabilities; 0 if not recorded */
	struct timespec finished; /* when the recording was last written; zero for a live pipe */
	time_t arrived;		  /* when it came onto this machine; likewise */
	const struct dso *_Atomic kernel;	 /* NULL until it is mapped */
	const struct dso *_Atomic first_program; /* likewise: the first file with code */
};

/* All zeros if not recorded. */
struct file_identity {
	u32 major, minor;
	u64 inode, generation;
};

/* The build ids that a recording lists for one path. */
struct listed_id {
	struct build_id id;
	const struct listed_id *next;
};

/* The jitdumps of a process, the latest first. */
struct announced_dump {
	const struct dso *dso;
	const struct announced_dump *earlier;
};

enum process_fate {
	PROCESS_RUNNING,
	PROCESS_ENDED,
	PROCESS_PID_REUSED, /* by one that also mapped memory for generated code */
};

/* Constant once published, but for the atomic fields, which a later record may set. */
struct dso {
	u32 id;
	enum dso_kind kind;
	const char *name; /* as reports show it; interned, so equal names are equal pointers */
	const char *path; /* likewise; `/tmp/perf-PID.map` for DSO_JIT */
	const struct origin *origin;
	const struct build_id *_Atomic build_id;    /* NULL if none was recorded */
	const struct listed_id *_Atomic candidates; /* instead, if other files had its path */
	struct build_id mapped_id; /* the one that came with the mapping itself, if any */
	struct file_identity identity;
	s32 pid;		      /* the first process that mapped it */
	u64 base, size;		      /* kernel kinds: where it was mapped */
	_Atomic u64 code_size;	      /* of its first executable mapping; 0 until there is one */
	const char *reference_symbol; /* DSO_KERNEL: such as `_text` */
	u64 reference_address;	      /* that symbol's run-time address; 0 if it was hidden */

	/* DSO_JIT: */
	const struct announced_dump *_Atomic dumps;
	const struct dso *ancestor; /* that of the process which forked it, if that had one */
	u64 process_start;	    /* the time of its fork or exec; 0 if that was not recorded */
	_Atomic enum process_fate fate;
};

#define DSO_UNMAPPED_ID 0

/* Every DSO of a report, shared by all its recordings. */
struct dso_table {
	VECTOR(struct dso *) all; /* by id */
	struct hash_index index;
	struct dso *latest; /* that was asked for */
	struct pool names;
	struct arena arena;
};

void dso_table_init(struct dso_table *table);
void dso_table_deinit(struct dso_table *table);

/* The DSO that `wanted` describes, which is added if it is new. Copies what it keeps. */
struct dso *dso_table_add(struct dso_table *table, const struct dso *wanted);

static inline bool dso_in_kernel(const struct dso *dso)
{
	return dso->kind >= DSO_KERNEL;
}

/* Whether the recording says where this kernel ran. */
static inline bool kernel_has_reference(const struct dso *kernel)
{
	return kernel->reference_symbol && kernel->reference_address;
}
