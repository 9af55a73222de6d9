/* Which DSO a mapping is of: what its name means, and which build id the recording lists. */
#pragma once

#include "base/int_map.h"
#include "base/text.h"
#include "machine/maps.h"
#include "session/format/record.h"

/* What is known under one path, or for the kernel under one short name. */
struct listing {
	const struct build_id *id;
	bool ambiguous;	    /* different builds were listed */
	struct dso *holder; /* the DSO that the id is taken to describe */
};

struct catalog {
	struct dso_table *dsos;
	struct origin *origin;
	struct pool listed_names;
	VECTOR(struct listing) listings; /* by id in `listed_names` */
	const char *kernel_path;	 /* as the list of build ids has it, or NULL */
	struct int_map process_starts;	 /* times, by pid */
	struct int_map jit_dsos;	 /* ids, by pid */
	struct text scratch;
};

void catalog_init(struct catalog *catalog, struct dso_table *dsos, struct origin *origin);
void catalog_deinit(struct catalog *catalog);

void catalog_list_build_id(struct catalog *catalog, const struct build_id_record *entry,
			   bool in_kernel);

/* A list of generated code is judged by when its process lived. */
void catalog_start_process(struct catalog *catalog, s32 pid, u64 time);
void catalog_end_process(struct catalog *catalog, s32 pid);

struct mapping catalog_user_mapping(struct catalog *catalog, const struct mmap_record *mmap);

/* Its DSO is NULL if the record describes nothing that we can place. */
struct mapping catalog_kernel_mapping(struct catalog *catalog, const struct mmap_record *mmap);
struct mapping catalog_ksymbol_mapping(struct catalog *catalog,
				       const struct ksymbol_record *ksymbol);
