/* From the integers of a finished scan to symbols, source lines and names. */
#pragma once

#include "profile/scan/scan.h"
#include "symbols/binary.h"
#include "symbols/source/source.h"

/* Which of an observation's addresses a place is at. */
enum site {
	SITE_OWN,
	SITE_FROM,    /* the source of a branch */
	SITE_SAMPLED, /* the ip of the sample that a branch came with */
	SITE_DATA,
};

/* A spot in the code: where a sample was, or one frame of its stack. */
struct place {
	u64 address;			   /* within the DSO, as reports print it */
	const struct symbol *symbol;	   /* NULL if there is none, or none was asked for */
	const struct source_frame *source; /* likewise */
	u32 dso;
	u8 mode;	/* enum cpu_mode */
	u8 site;	/* enum site */
	bool is_caller; /* a frame, other than the sampled instruction itself */
	bool inlined;	/* then `source` names the function, which lies within `symbol` */
};

/* What tells the values of a key apart. */
struct identity {
	u32 id;
	u64 number;
};

struct naming_options {
	bool full_dso_paths;
	bool full_source_paths;
	bool stable_names; /* as the symbols' options say; then a name is a whole identity */
	bool demangles;	   /* likewise */
	bool nanoseconds;  /* in times */
};

struct named_dso {
	const struct symtab *_Atomic symtab;
	const char *name;
	u32 name_id;
	bool has_namesake; /* then a symbol may also be in another DSO of this name */
};

/* Any thread may use it, but for the functions that take a number of workers. */
struct namer {
	const struct scan *scan;
	struct naming_options options;
	struct named_dso *dsos; /* by id */

	struct sources *sources;
	VECTOR(struct source_query) queries;
	struct hash_index query_index;
	size_t answered;
	enum source_detail detail;

	struct shared_names *shared;
};

void namer_init(struct namer *namer, const struct scan *scan, const struct naming_options *options,
		const struct symbol_options *symbols);
void namer_deinit(struct namer *namer);

/* Loads the symbols of every DSO with frames, which would else be loaded one by one. */
void namer_load_symbols(const struct namer *namer, unsigned workers);

const struct symtab *namer_load_symtab(const struct namer *namer, u32 dso);

static inline const struct symtab *namer_symtab(const struct namer *namer, u32 dso)
{
	return atomic_load_explicit(&namer->dsos[dso].symtab, memory_order_acquire)
		       ?: namer_load_symtab(namer, dso);
}

static inline const struct symbol *namer_symbol(const struct namer *namer, u32 dso, u64 address)
{
	return symtab_find(namer_symtab(namer, dso), address);
}

/* Source is looked up in bulk: ask for each address, have all answered, then fetch. */
void namer_ask_source(struct namer *namer, u32 dso, u64 address);
void namer_answer_sources(struct namer *namer, enum source_detail detail, unsigned workers);
struct source_chain namer_source(const struct namer *namer, u32 dso, u64 address);

/* The innermost frame at a place that was asked for; NULL if there is none. */
static inline const struct source_frame *place_source(const struct namer *namer,
						      const struct place *place)
{
	const struct source_chain chain = namer_source(namer, place->dso, place->address);

	return chain.count ? chain.frames : NULL;
}

/* Equal bytes get equal ids, whose values depend on timing: never sort by them. */
u32 namer_intern(const struct namer *namer, const void *bytes, size_t length);
const char *namer_interned(const struct namer *namer, u32 id);

/* The function's name, without any mark for inlining; NULL if it has none. */
const char *place_function(const struct namer *namer, const struct place *place);

/* Equal for places in one function, and for one unnamed address. */
struct identity place_identity(const struct namer *namer, const struct place *place);

/* Whether two places with symbols are in the same function of the same build. */
bool places_share_code(const struct namer *namer, const struct place *a, const struct place *b);

/* `file`, and `file:line` or else `function+offset`. False, with nothing added, if unknown. */
bool text_add_source_file(struct text *text, const struct namer *namer, const struct place *place);
bool text_add_source_position(struct text *text, const struct namer *namer,
			      const struct place *place);
