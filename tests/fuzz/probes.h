/*
 * Fuzz targets that call the library rather than run the program, which is several times faster
 * where a parser does not depend on the recording.
 */
#pragma once

#include "base/types.h"

/* Some take the input itself; the others read the file that it was put in, under root/. */
typedef void fuzz_probe(const u8 *input, size_t size);

/* NULL if there is none of that name. */
fuzz_probe *fuzz_probe_named(const char *name);

/* Ends the run as a finding unless the condition holds. */
void require(bool condition, const char *complaint);
