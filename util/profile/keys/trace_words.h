/* The words of --sort that name the fields of tracepoints. */
#pragma once

#include "profile/keys/key.h"

/*
 * The keys for `FIELD`, `EVENT.FIELD`, `EVENT.*` or `trace_fields`, each with an optional `/raw`.
 * Sets `*keys` to NULL if the word is none of these.
 */
MUST_CHECK struct error *traces_keys_named(struct traces *traces, const char *word,
					   const key_vector **keys);

/* The key of one column of fields; trace.c has it. The caller frees it. */
const struct key *trace_key_create(const struct traces *traces, u32 column, const char *name);
