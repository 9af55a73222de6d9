/*
 * The code behind each DSO, as this machine can find it. Everything is loaded at first use, once,
 * and any thread may call anything here. A file that cannot be shown to be the one that ran is
 * never handed out.
 */
#pragma once

#include "base/error.h"
#include "machine/dso.h"

#include <libelf.h>

/* What becomes of addresses that have no name. */
enum unnamed_grouping {
	UNNAMED_BY_ADDRESS,
	UNNAMED_BY_FUNCTION,
	UNNAMED_BY_DSO,
};

struct symbol_options {
	const char *symfs; /* NULL: the root */
	bool symfs_flat;
	const char *build_id_cache; /* NULL: ~/.debug */
	const char *vmlinux;
	const char *kallsyms;
	bool ignore_vmlinux;
	bool ignore_modules;
	bool demangle;
	bool demangle_kernel;
	bool debuginfod;
	enum unnamed_grouping unnamed;
	bool stable_names; /* see stable_name.h; implies UNNAMED_BY_DSO */
};

struct binaries;
struct binary;

/* Fails if a file or folder that the options name cannot be read. */
MUST_CHECK struct error *binaries_create(const struct symbol_options *options,
					 struct binaries **binaries);
void binaries_destroy(struct binaries *binaries);

/* Loads nothing, but takes a lock: keep the result rather than ask for each address. */
struct binary *binaries_get(struct binaries *binaries, const struct dso *dso);

const struct dso *binary_dso(const struct binary *binary);

/* A whole ELF file in memory. */
struct elf_image {
	const u8 *bytes;
	size_t size;
	const char *path;
};

/* libelf is not thread-safe, so each user opens a handle of its own, and calls elf_end(). */
Elf *elf_image_open(const struct elf_image *image);

/* The file with the instructions and .eh_frame, and the one with the DWARF. Either may be NULL. */
const struct elf_image *binary_code(struct binary *binary);
const struct elf_image *binary_debug(struct binary *binary);

/* The dwz file that the debug file refers to, or NULL. */
const struct elf_image *binary_debug_supplement(struct binary *binary);

/* From an address within the DSO to the address that its ELF files use. */
bool binary_elf_address(struct binary *binary, u64 address, u64 *elf_address);

/* The reverse; in a module, for its `.text`. */
bool binary_dso_address(struct binary *binary, u64 elf_address, u64 *address);

/* Whether these file offsets are all code, and the file is a program rather than a library. */
bool binary_is_program_text(struct binary *binary, u64 start, u64 end);

/* Whether Go's runtime says that the function at this address has no caller on its stack. */
bool binary_ends_stack(struct binary *binary, u64 elf_address);

/* Why a binary's addresses may lack names. */
enum name_gap {
	GAP_NONE,
	GAP_UNMAPPED,
	GAP_MISSING,
	GAP_UNREADABLE,
	GAP_STRIPPED,
	GAP_REBUILT,
	GAP_OTHER_HOST, /* no build id was recorded, so the file here may be any other */
	GAP_NO_JIT_MAP,
	GAP_STALE_JIT_MAP, /* it is that of another process with the same pid */
	GAP_OTHER_KERNEL,
	GAP_KERNEL_RESTRICTED, /* the recording does not say where the kernel was */
	GAP_KALLSYMS_HIDDEN,   /* the list of its symbols has zeros for addresses */
};

enum name_gap binary_name_gap(struct binary *binary);
