/* Records other than samples: their frame and trailer, and the bodies that a report acts on. */
#pragma once

#include "session/format/build_id.h"
#include "session/format/event.h"
#include "session/format/moment.h"

/* Where in the input something is. */
struct input_position {
	u64 offset; /* of the compressed record, for what was inside one */
	u32 stream;
};

struct record_header {
	u32 type;
	u16 misc;
	u16 size;
};

struct record {
	moment when;
	struct record_header header;
	struct cursor body; /* all that follows the header, the trailer included */
	struct input_position position;

	/* From the trailer. Without one: the first event if there is any, 0, and -1. */
	const struct event *event;
	u64 time;
	s32 pid, tid, cpu;
};

static inline struct record_header record_header_at(const u8 *bytes, bool swap)
{
	return (struct record_header){ load_u32(bytes, swap), load_u16(bytes + 4, swap),
				       load_u16(bytes + 6, swap) };
}

/* Fills in all but `when` and `position`, as if the record had this size. */
struct record record_within(const struct event_list *events, const u8 *bytes, size_t size,
			    bool swap);

/* The header's size must have been checked. */
static inline struct record record_at(const struct event_list *events, const u8 *bytes, bool swap)
{
	return record_within(events, bytes, record_header_at(bytes, swap).size, swap);
}

static inline enum cpu_mode record_mode(const struct record *record)
{
	return record->header.misc & MISC_MODE_MASK;
}

/* Such as "MMAP2"; NULL for a type that we do not know. */
const char *record_type_name(u32 type);

/* False if the record is too short for its type, or a name in it does not end. */
bool record_is_whole(const struct record *record);

/* How many of its bytes a record is known to need; all, if it needs more. */
size_t record_fields_size(const struct record *record);

/* The bytes that follow a record but are not counted in its size. */
u64 record_payload_size(const struct record *record);

/* The decoders below are for whole records. Strings point into the record. */

struct mmap_record {
	s32 pid, tid;
	u64 start, length, file_offset;
	u32 major, minor;
	u64 inode, generation;
	struct build_id build_id;
	u32 protection, flags;
	const char *path;
};

struct comm_record {
	s32 pid, tid;
	const char *name;
};

/* FORK and EXIT */
struct task_record {
	s32 pid, parent_pid, tid, parent_tid;
};

struct ksymbol_record {
	u64 address;
	u32 length;
	u16 kind;
	bool removed;
	const char *name;
};

struct cgroup_record {
	u64 id;
	const char *path;
};

struct namespace_id {
	u64 device, inode;
};

struct namespaces_record {
	s32 pid, tid;
	struct namespace_id cgroup; /* zeros if the record does not reach that far */
};

struct build_id_record {
	s32 pid;
	struct build_id id;
	const char *path;
};

struct mmap_record record_mmap(const struct record *record);
struct comm_record record_comm(const struct record *record);
struct task_record record_task(const struct record *record);
struct ksymbol_record record_ksymbol(const struct record *record);
struct cgroup_record record_cgroup(const struct record *record);
struct namespaces_record record_namespaces(const struct record *record);
struct build_id_record record_build_id(const struct record *record);
