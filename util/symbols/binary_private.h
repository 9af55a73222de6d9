/* The inside of a binary, shared by binaries.c, binary.c and binary_symtab.c. */
#pragma once

#include "base/once.h"
#include "symbols/binary.h"
#include "symbols/elf/gopclntab.h"
#include "symbols/jit/jitdump.h"
#include "symbols/kernel/kallsyms.h"
#include "symbols/search/supplement.h"

/* What may be learnt about a DSO after it was first mapped. */
struct dso_facts {
	const struct build_id *build_id, *kernel_id;
	const struct listed_id *candidates;
	const struct announced_dump *dumps;
	enum process_fate fate;
};

struct binary {
	struct binaries *owner;
	const struct dso *dso;
	struct dso_facts facts; /* If a later record changes them, a new binary takes over. */
	struct binary *superseded;

	struct once files_found;
	struct binary_files files;
	atomic_bool lacks_debug; /* known from files that were closed again */

	struct once supplement_found;
	struct supplement supplement;

	struct once code_hashed;
	u64 code_hash;

	struct once go_read;
	go_functions go;

	struct once dump_judged;
	bool dump_is_timed;
	struct once dump_read;
	struct jitdump *dump;
	enum name_gap dump_gap;

	struct once claims_loaded;
	struct symtab claims;

	struct once symtab_loaded;
	struct symtab symtab;
	struct elf_file *mini_debug_info;
	enum name_gap gap;
};

struct binaries {
	struct search_context context;
	struct kallsyms_tables kallsyms;
	pthread_mutex_t lock;
	VECTOR(struct binary *) by_dso; /* NULL until it is asked for */
};

/* Finds the files, which then stay open. */
const struct binary_files *binary_files(struct binary *binary);

/*
 * Finds the files and hands them over to the caller, if they are small and nobody has asked for
 * them yet. Whoever needs them later searches again.
 */
bool binary_take_small_files(struct binary *binary, struct binary_files *files);

/* Reads the dump of a DSO_JITDUMP, and sets `dump_gap`. */
const struct jitdump *binary_jitdump(struct binary *binary);
