/* The symbols of one binary, indexed by address. Any thread may call anything here. */
#pragma once

#include "base/types.h"

#include <elf.h>

struct symbol {
	u64 start, end;		  /* addresses within the DSO */
	const char *raw_name;	  /* one of its aliases; symtab_raw_name() chooses among them */
	const char *_Atomic name; /* filled in by symtab_name() */
	u8 type;		  /* STT_* */
	u8 binding;		  /* STB_* */
	bool sizeless;		  /* it runs up to the next symbol, or to the end of its section */
	bool contested;		  /* a JIT map gives some of its addresses to another name too */
	bool made_up;		  /* it only gathers addresses that have no name */
	bool owns_name;
	u16 aliases; /* how many entries after it are only further names for it */
};

static inline bool symbol_is_named(const struct symbol *symbol)
{
	return symbol && !symbol->made_up;
}

struct symtab;

/* The innermost symbol that contains the address, or NULL. */
const struct symbol *symtab_find(const struct symtab *symtab, u64 address);

/* The name as the linker saw it. Of several for one address, the one that perf prefers. */
const char *symtab_raw_name(const struct symtab *symtab, const struct symbol *symbol);

/* The name to show: demangled at the first request, if the options say so. */
const char *symtab_name(const struct symtab *symtab, const struct symbol *symbol);

/* How the table would show any raw name, for the caller to free; NULL if it would not change. */
char *symtab_spell(const struct symtab *symtab, const char *raw);

/* The letter by which `perf report -v` tells where the symbols came from. */
char symtab_source_letter(const struct symtab *symtab);
