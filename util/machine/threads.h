/* Threads and their names over time. A tid that is used again belongs to a new thread. */
#pragma once

#include "base/int_map.h"
#include "base/pool.h"
#include "machine/history.h"
#include "session/format/record.h"

struct comm_change {
	moment since;
	u32 name; /* in the pool */
};

struct namespace_change {
	moment since;
	u32 index; /* into the threads' `namespaces` */
};

struct thread {
	s32 pid, tid;
	s32 parent_tid;	   /* -1 if unknown */
	bool only_sampled; /* no other record has mentioned it */
	VECTOR(struct comm_change) comms;
	VECTOR(struct namespace_change) cgroup_namespaces;
};

/* One thread's tenure of a tid. */
struct tenure {
	moment since;
	u32 thread;
};

typedef VECTOR(struct tenure) tenure_vector;

struct threads {
	struct pool *names;
	VECTOR(struct thread) all;
	struct int_map index_by_tid; /* into `tenures` */
	VECTOR(tenure_vector) tenures;
	struct pool namespaces; /* of struct namespace_id; the first is zeros, for unknown */
};

void threads_init(struct threads *threads, struct pool *names);
void threads_deinit(struct threads *threads);

/* The thread that now has this tid, which is created if the tid is new. */
u32 threads_mention(struct threads *threads, s32 pid, s32 tid);

void threads_rename(struct threads *threads, const struct comm_record *comm, moment when);
void threads_fork(struct threads *threads, const struct task_record *fork, moment when);
void threads_enter_namespaces(struct threads *threads, const struct namespaces_record *record,
			      moment when);

/* The thread's cgroup namespace at that moment, as an index for threads_namespace(). */
u32 threads_namespace_at(const struct threads *threads, u32 thread, moment when,
			 struct validity *validity);
struct namespace_id threads_namespace(const struct threads *threads, u32 index);

/* The thread that had the tid at that moment, which is created if there was none. */
u32 threads_at(struct threads *threads, s32 pid, s32 tid, moment when, struct validity *validity);

/*
 * The thread's name at that moment, as a token for threads_comm(). A first name also applies to the
 * thread's past, so until there is one the token stands for whatever it will be.
 */
u32 threads_comm_at(const struct threads *threads, u32 thread, moment when,
		    struct validity *validity);

/* The name's id in the pool, and the name. NO_ID and NULL while the token's thread has none. */
u32 threads_comm_id(const struct threads *threads, u32 token);
const char *threads_comm(const struct threads *threads, u32 token);

/* Once all records are in: calls each thread that never got a name `:TID`. */
void threads_finish(struct threads *threads);

const char *threads_last_name(const struct threads *threads, u32 thread);

/* The last thread that had this tid, or NO_ID. */
u32 threads_last_with_tid(const struct threads *threads, s32 tid);
