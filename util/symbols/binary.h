/*
 * The code behind each DSO, as this machine can find it. Everything is loaded at first use,
 * and any thread may call anything here. A file that cannot be shown to be the one that ran is
 * never handed out.
 */
#pragma once

#include "base/error.h"
#include "machine/dso.h"
#include "symbols/names/symtab.h"
#include "symbols/search/name_gap.h"
#include "symbols/search/options.h"

struct binaries;
struct binary;
struct elf_file;
struct jitdump;
struct supplement;

/* Fails if a file or folder that the options name cannot be read. */
MUST_CHECK struct error *binaries_create(const struct symbol_options *options,
					 struct binaries **binaries);
void binaries_destroy(struct binaries *binaries);

/* Loads nothing, but takes a lock: keep the result rather than ask for each address. */
struct binary *binaries_get(struct binaries *binaries, const struct dso *dso);

const struct dso *binary_dso(const struct binary *binary);

/* Never NULL, but empty where no names were found. Waits if another thread is loading it. */
const struct symtab *binary_symtab(struct binary *binary);

/* As binary_symtab(), but returns at once if another thread is at it. */
void binary_preload_symtab(struct binary *binary);

enum name_gap binary_name_gap(struct binary *binary);

/* The file with the instructions and .eh_frame, and the one with the DWARF. Either may be NULL. */
const struct elf_file *binary_code(struct binary *binary);
const struct elf_file *binary_debug(struct binary *binary);

/* Whether they are one file or copies of one build; also if neither has its code here. */
bool binaries_share_code(struct binaries *binaries, const struct dso *one, const struct dso *other);

/* The dwz file that the debug file refers to, or its path if it is missing. */
struct supplement binary_debug_supplement(struct binary *binary);

/* From an address within the DSO to the address that its ELF files use. */
bool binary_elf_address(struct binary *binary, u64 address, u64 *elf_address);

/* The reverse; in a module, for its `.text`. */
bool binary_dso_address(struct binary *binary, u64 elf_address, u64 *address);

/* Whether these file offsets are all code, and the file is a program rather than a library. */
bool binary_is_program_text(struct binary *binary, u64 start, u64 end);

/* What Go's runtime knows of the function at this address; NULL for other code. */
const struct go_function *binary_go_function(struct binary *binary, u64 elf_address);

/* The dump of a DSO_JITDUMP; NULL if it has to be read without regard to time. */
const struct jitdump *binary_timed_jitdump(struct binary *binary);

/* Where a path of the recorded machine is under --symfs. The caller frees it. */
char *binary_rooted_path(const struct binary *binary, const char *path);

/*
 * Whether the perf map of a DSO_JIT has the address, as far as it has been written. This is for the
 * scan, so it does not depend on what later records say of the process.
 */
bool binary_claims(struct binary *binary, u64 address);
