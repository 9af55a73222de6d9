/* What a dump says about a record after its type. Each adds whole lines. */
#pragma once

#include "base/text.h"
#include "session/format/header.h"
#include "session/format/sample.h"

void text_add_record_body(struct text *out, const struct header *header,
			  const struct record *record);

/* `bytes` is the record that the sample was decoded from. */
void text_add_sample_body(struct text *out, const struct header *header,
			  const struct sample *sample, const u8 *bytes);

/* A word of a call chain. */
void text_add_chain_entry(struct text *out, size_t index, u64 address);
