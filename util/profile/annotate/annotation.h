/* One function, instruction by instruction and line by line, with what each of them cost. */
#pragma once

#include "profile/annotate/source_files.h"
#include "profile/scan/facet.h"
#include "symbols/binary.h"
#include "symbols/code/disassembly.h"
#include "symbols/source/source.h"

/* The samples of one event at one address. */
struct code_hit {
	u64 address; /* within the DSO */
	u32 event;
	struct cost cost;
};

/* What to annotate. A function without hits is fine. */
struct sampled_function {
	const struct dso *dso;
	const struct symbol *symbol;
	const struct code_hit *hits; /* in any order; an address may repeat */
	size_t hit_count;
	u32 event_count;
};

struct annotated_instruction {
	struct instruction code;
	u64 address; /* as objdump shows it; for JIT code, where it ran */
	const u8 *bytes;
	const struct cost *costs; /* by event */

	const char *target_name; /* NULL if unknown; else the target is `target_offset` into it */
	u64 target_offset;
	u32 target_index;	     /* the instruction that it jumps to or calls, or NO_ID */
	const struct symbol *callee; /* the other function of this DSO that it enters, or NULL */
	bool is_jump_target;

	struct source_chain source;
	u32 line;	    /* the innermost frame's index in `lines`, or NO_ID */
	bool starts_source; /* its frames differ from those of the instruction before */
	bool starts_call;   /* and not only in the innermost line */
};

struct annotated_file {
	const struct source_file *source;
	bool newer_than_binary;
};

struct annotated_line {
	u32 file; /* index in `files` */
	u32 number;
	const char *text;    /* NULL if the file lacks it; see text_add_source_line() */
	const char *inlined; /* the inlined function that it is in, or NULL */
	struct cost *self;   /* by event: of its own instructions */
	struct cost *total;  /* the same, and of all that is inlined into it */
};

struct annotation {
	const struct dso *dso;
	const struct symbol *symbol;
	const char *name;
	u32 event_count;
	struct cost *totals;				   /* by event */
	VECTOR(struct annotated_instruction) instructions; /* by address; never empty */
	VECTOR(struct annotated_file) files;		   /* the function's own first */
	VECTOR(struct annotated_line) lines;		   /* by file and number */
	struct cost *without_line;			   /* by event */
	bool lacks_source; /* it was asked for, but there is no debug information */
	size_t undecoded_count;
	struct arena arena;
};

struct annotation_options {
	enum asm_syntax syntax;
	bool source; /* look for lines and inlined calls */
	struct source_paths paths;
	unsigned workers;
};

/* Keeps what annotations share, so it must outlive them. For one thread at a time. */
struct annotator;

/* Borrows all three arguments. */
struct annotator *annotator_create(struct binaries *binaries, struct sources *sources,
				   const struct annotation_options *options);
void annotator_destroy(struct annotator *annotator);

/* Fails, with the reason, if the code that ran cannot be had. Deinit the result in either case. */
MUST_CHECK struct error *annotate(struct annotator *annotator,
				  const struct sampled_function *function,
				  struct annotation *annotation);
void annotation_deinit(struct annotation *annotation);

/* Adds the mnemonic and operands, with the target named, as objdump would lay them out. */
void text_add_instruction(struct text *text, const struct annotated_instruction *instruction);
