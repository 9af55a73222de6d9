/*
 * The jit-PID.dump in which a runtime logs each piece of code that it generates, with the time.
 * Addresses within the DSO are offsets of the code in the dump, which tell apart the functions that
 * had one address in turn. Constant once opened.
 */
#pragma once

#include "base/sort.h"
#include "symbols/elf/frames.h"
#include "symbols/search/search.h"

/* Each record starts with its type, its size and its time. */
#define JIT_RECORD_PREFIX_SIZE 16

/* A function as it was put at an address: generated there, or moved there. */
struct jit_load {
	u64 address;
	u64 time;
	u64 offset; /* of its code in the dump */
	u32 size;
	const char *name; /* a copy, since reading it in place would bring in the pages around it */
	u64 lines;	  /* the offset of its line table, which comes earlier; 0 if it has none */
};

/* The .eh_frame that came with a function. It counts addresses as if it followed the code. */
struct jit_frames {
	u64 offset; /* of the code in the dump */
	u64 table;  /* likewise */
	u32 size, table_size;
};

/* All zeros is an empty dump. */
struct jitdump {
	const u8 *bytes;
	size_t size;
	struct stat status;
	u16 elf_machine;
	bool swap;
	bool is_from_v8;
	bool counts_cycles; /* rather than nanoseconds */
	struct arena names;
	VECTOR(struct jit_load) loads;	  /* by time */
	VECTOR(struct sort_item) pages;	  /* each page with each load that touches it, in order */
	VECTOR(struct jit_frames) frames; /* by offset */
};

/* While samples come through a pipe, the runtime may not have written its records yet. */
bool jitdump_may_be_growing(const struct dso *dso);

/* Returns GAP_NONE, or why it stays empty. */
enum name_gap jitdump_init(struct jitdump *dump, const struct search_context *context,
			   const struct dso *dso);
void jitdump_deinit(struct jitdump *dump);

/* What was at an address from `since` to `until`, both included. */
struct jit_answer {
	const struct jit_load *load; /* NULL: nothing */
	u64 since, until;
};

struct jit_answer jitdump_find(const struct jitdump *dump, u64 address, u64 time);

/* The unwind table of the code at this offset; empty if it has none. */
struct frame_section jitdump_frames_at(const struct jitdump *dump, u64 offset);

/* Adds the functions by their offsets in the dump, or by the addresses at which they ran. */
void symtab_add_jitdump(struct symtab *symtab, const struct jitdump *dump, bool by_offset);
