/*
 * What code in anonymous memory really is: a function of a jitdump, or a copy of the program's own
 * text on huge pages. One locator for each worker.
 */
#pragma once

#include "machine/maps.h"
#include "symbols/binary.h"

/* Holds for times from `since` to `until`, both included. */
struct jit_place {
	const struct dso *dso;
	u64 address; /* within the DSO */
	u64 since, until;
};

struct jit_locator;

struct jit_locator *jit_locator_create(struct binaries *binaries);
void jit_locator_destroy(struct jit_locator *locator);

/* For an address in a mapping of a DSO_JIT. The answer may be that very DSO and address. */
struct jit_place jit_locate(struct jit_locator *locator, const struct maps *maps,
			    const struct mapping *mapping, u64 address, u64 time);
