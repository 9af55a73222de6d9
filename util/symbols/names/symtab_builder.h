/* The inside of a symbol table, for the files that fill one. */
#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "symbols/names/symtab.h"

/* The letters are perf's. */
enum symtab_source {
	FROM_NOWHERE = '!',
	FROM_KALLSYMS = 'k',
	FROM_VMLINUX = 'v',
	FROM_JIT = 'j',
	FROM_DEBUGLINK = 'l',
	FROM_CACHE = 'B',
	FROM_CACHED_DEBUG = 'D',
	FROM_DEBUG_SUFFIX = 'f',
	FROM_DEBUG_TREE = 'u',
	FROM_DEBUG_TREE_WITHOUT_USR = 'x',
	FROM_DEBUG_FOLDER = 'o',
	FROM_BUILD_ID = 'b',
	FROM_MINI_DEBUG_INFO = 'n',
	FROM_FILE = 'd',
	FROM_MODULE = 'K',
	FROM_COMPRESSED_MODULE = 'm',
};

typedef VECTOR(struct symbol) symbol_vector;

/* Symbols that are read only when an address among them is looked up. */
struct lazy_symbols {
	const struct symbol *(*find)(struct lazy_symbols *lazy, u64 address);
	void (*destroy)(struct lazy_symbols *lazy);
};

/* All zeros is an empty table. Fill `symbols`, then call symtab_index(). */
struct symtab {
	symbol_vector symbols;	   /* where they overlap, the later one wins */
	struct arena names;	   /* those that are not in a mapped file */
	struct lazy_symbols *lazy; /* searched first, unless NULL */
	enum symtab_source source;
	bool demangle;
	bool stable_names;
	bool outlives_files; /* so it needs copies of their strings */

	/* The address space in pieces, each with one symbol or with NO_ID. The last has NO_ID. */
	u64_vector starts;
	u32_vector owners;
	/* For each run of 2^shift addresses from starts[0], the piece in which it begins. */
	u32_vector buckets;
	unsigned shift;
};

static inline void symtab_add(struct symtab *symtab, u64 start, u64 end, const char *name, u8 type)
{
	*vector_extend(&symtab->symbols, 1) =
		(struct symbol){ .start = start, .end = end, .raw_name = name, .type = type };
}

/* The order of the symbols by start, which is stable; for bulk_free(). */
struct sort_item *symbols_order(const symbol_vector *symbols);

/* Sorts by start, stably, so that of nested symbols the innermost wins. */
void symtab_sort(struct symtab *symtab);

/* Call it once, when all symbols are there. */
void symtab_index(struct symtab *symtab);

/* Bytes of a file that names will point into: a copy if the table outlives the file. */
const void *symtab_keep(struct symtab *symtab, const void *bytes, size_t size);

/* Gives back the room that was reserved for more symbols. */
void symtab_shrink(struct symtab *symtab);

void symtab_deinit(struct symtab *symtab);

/* Where a symbol without a size ends if nothing follows it. */
static inline u64 last_symbol_end(u64 start)
{
	enum {
		PAGE = 4096
	};

	return roundup(start, PAGE) + PAGE;
}

/* Labels that assemblers leave in the kernel, which name no function. */
static inline bool is_kernel_label(const char *name)
{
	return name[0] == '$' || (name[0] == '.' && name[1] == 'L') ||
	       (name[0] == 'L' && name[1] == '0');
}
