/* Which DSO a mapping is of: what its name means, and which build id the recording lists. */
#pragma once

#include "base/text.h"
#include "machine/jit_processes.h"
#include "machine/listings.h"
#include "machine/maps.h"
#include "session/format/record.h"

struct catalog {
	struct dso_table *dsos;
	struct origin *origin;
	struct listings listings;
	const char *kernel_path; /* as the list of build ids has it, or NULL */
	struct jit_processes jit;
	struct text scratch;
};

void catalog_init(struct catalog *catalog, struct dso_table *dsos, struct origin *origin);
void catalog_deinit(struct catalog *catalog);

void catalog_list_build_id(struct catalog *catalog, const struct build_id_record *entry,
			   bool in_kernel);

struct mapping catalog_user_mapping(struct catalog *catalog, const struct mmap_record *mmap);

/* Its DSO is NULL if the record describes nothing that we can place. */
struct mapping catalog_kernel_mapping(struct catalog *catalog, const struct mmap_record *mmap);
struct mapping catalog_ksymbol_mapping(struct catalog *catalog,
				       const struct ksymbol_record *ksymbol);
