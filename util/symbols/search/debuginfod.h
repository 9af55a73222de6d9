/* Files from the servers in $DEBUGINFOD_URLS. Any thread may fetch. */
#pragma once

#include "base/error.h"

struct debuginfod;

/* Loads libdebuginfod, which is too slow to start for every report to link it. */
MUST_CHECK struct error *debuginfod_create(struct debuginfod **debuginfod);
void debuginfod_destroy(struct debuginfod *debuginfod);

enum fetch_kind {
	FETCH_CODE,
	FETCH_DEBUG,
};

/* The path of the file in the library's cache, which the caller frees; or NULL. */
char *debuginfod_fetch(struct debuginfod *debuginfod, enum fetch_kind kind, const u8 *build_id,
		       size_t length);
