/* Finding the ELF files of a DSO among the many places where they may be, and checking them. */
#pragma once

#include "symbols/elf/layout.h"
#include "symbols/names/symtab_builder.h"
#include "symbols/search/debuginfod.h"
#include "symbols/search/host.h"
#include "symbols/search/options.h"

/* Where distributions install debug files. */
#define DEBUG_TREE "/usr/lib/debug"

/* What all searches of a report share. */
struct search_context {
	struct symbol_options options;
	struct host host;
	char *root;		       /* the prefix of every path: empty without --symfs */
	char *cache;		       /* perf's build-id cache */
	struct debuginfod *debuginfod; /* NULL unless it was asked for */
};

/* One file may play several roles, and each may be NULL. */
struct binary_files {
	struct elf_file *code;
	struct elf_file *names; /* has a .symtab */
	struct elf_file *debug;
	enum symtab_source code_source, names_source;
	struct layout layout;
	enum name_gap gap;    /* why `code` is NULL */
	bool met_other_debug; /* the debug file of another build lies where this one's would */
	VECTOR(struct elf_file *) owned;
};

/* `build_id` is the recorded one, or NULL. */
void search_files(const struct search_context *context, const struct dso *dso,
		  const struct build_id *build_id, struct binary_files *files);

void binary_files_deinit(struct binary_files *files);

/* Where a recorded path is under --symfs. The caller frees it. */
char *search_rooted(const struct search_context *context, const char *path);
