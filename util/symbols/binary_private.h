/* The inside of a binary, shared by binaries.c, binary.c and binary_symtab.c. */
#pragma once

#include "base/once.h"
#include "symbols/binary.h"
#include "symbols/elf/gopclntab.h"
#include "symbols/jit/jitdump.h"
#include "symbols/kernel/kallsyms.h"

struct binary {
	struct binaries *owner;
	const struct dso *dso;
	/* What was known of the DSO. If a later record adds to that, a new binary takes over. */
	const struct build_id *build_id, *kernel_id;
	bool process_ended;
	struct binary *superseded;

	struct once files_found;
	struct binary_files files;
	atomic_bool lacks_debug; /* known from files that were closed again */

	struct once supplement_found;
	struct elf_file *supplement;

	struct once go_read;
	go_functions go;

	struct once dump_judged;
	bool dump_is_timed;
	struct once dump_read;
	struct jitdump *dump;
	enum name_gap dump_gap;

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
