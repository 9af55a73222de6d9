/* Finding a DSO's files when other files had its path, as in containers. */
#pragma once

#include "symbols/search/search.h"

/*
 * As search_files(), with the one listed build whose code has the size of the DSO's mapping. If
 * that cannot be told, as if none had been listed.
 */
void search_among(const struct search_context *context, const struct dso *dso,
		  const struct listed_id *candidates, struct binary_files *files);
