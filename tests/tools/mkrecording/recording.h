/*
 * A recording under construction. Nothing here comes from util/session: the constants are the
 * kernel's or are spelled out again, so that a mistake in the reader is not mirrored.
 */
#pragma once

#include "bytes.h"

#include <linux/perf_event.h>
#include <zstd.h>

enum layout {
	LAYOUT_FILE,
	LAYOUT_OLD,
	LAYOUT_PIPE,
	LAYOUT_DIRECTORY
};

/* Those that linux/perf_event.h lacks. */
enum record_type {
	RECORD_CALLCHAIN_DEFERRED = 22,
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_NRCPUS = 7,
	FEATURE_CPUDESC = 8,
	FEATURE_CPUID = 9,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_CPU_TOPOLOGY = 13,
	FEATURE_BRANCH_STACK = 15,
	FEATURE_GROUP_DESC = 17,
	FEATURE_SAMPLE_TIME = 21,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_COMPRESSED = 27,
	FEATURE_END_MARK = 35,
	FEATURE_COUNT = 256,
};

#define ATTR_SAMPLE_ID_ALL BIT(18)
#define READ_LOST BIT(4)
#define BRANCH_HW_INDEX BIT(17)
#define BRANCH_COUNTERS BIT(19)

struct event {
	struct bytes attr;
	struct bytes ids;
	u64 first_id;
	u64 fields;
	u64 flags;
	u64 read_format;
	u64 branch_type;
	u64 user_registers;
	u64 interrupt_registers;
};

struct section {
	struct bytes bytes;
	bool present;
	bool omitted;
};

struct compression {
	ZSTD_CCtx *stream;
	u32 type; /* 0 while records are stored as they are */
	size_t chunk;
	struct bytes pending;
};

struct recording {
	enum layout layout;
	bool big_endian;
	bool old_magic;
	bool narrow_bitmap; /* written by a 32-bit perf */
	bool killed;	    /* the header was never completed */
	VECTOR(struct event) events;
	u32 group_count;
	struct section features[FEATURE_COUNT];
	VECTOR(struct bytes) streams; /* `data`, then `data.0` and so on */
	struct compression compression;
	u64 time; /* the greatest so far */
};

static inline struct bytes new_bytes(const struct recording *recording)
{
	return (struct bytes){ .big_endian = recording->big_endian };
}

/* Each of these carries out the script command of its name. */
typedef void command(struct recording *recording, struct line *line);
command run_layout, run_compress, run_plain, run_part, run_bytes;
command run_event, run_group, run_header, run_feature, run_omit, run_build_id;
command run_sample, run_read, run_deferred;
command run_mmap, run_mmap2, run_comm, run_fork, run_exit, run_lost, run_lost_samples, run_switch;
command run_ksymbol, run_cgroup, run_namespaces, run_round, run_rename, run_auxtrace, run_record;

/* The event that a line's `event=` names. */
const struct event *event_of(struct recording *recording, struct line *line);

/* The bytes of a feature, which is present from now on. */
struct bytes *feature_bytes(struct recording *recording, enum feature feature);
void add_default_features(struct recording *recording, struct line *line);

/* The fields that a record's body shares with its trailer, evaluated once. */
struct origin {
	const struct event *event;
	u32 pid;
	u32 tid;
	u32 cpu;
	u64 time;
	u64 id;
};

struct origin origin_of(struct recording *recording, struct line *line);
u16 cpu_mode_of(struct line *line);

/* Adds the header of a record, whose body is to follow. */
void put_record_header(struct bytes *out, u32 type, u16 misc, size_t body_size);

/* Adds a record to the stream being written, and frees `body`. */
void add_record(struct recording *recording, struct line *line, u32 type, u16 misc,
		struct bytes *body);

/* As add_record(), with the trailer that the event asks for. */
void add_kernel_record(struct recording *recording, struct line *line, u32 type, u16 misc,
		       const struct origin *origin, struct bytes *body);

/* The stream being written, for bytes that are never compressed. */
struct bytes *plain_stream(struct recording *recording);

/* A NULL path is stdout. Failure leaves its cause in errno. */
bool recording_write(struct recording *recording, const char *path);
void recording_deinit(struct recording *recording);
