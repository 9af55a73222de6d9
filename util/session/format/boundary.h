/* Telling records from damage, by what they look like: the format has no sync marks. */
#pragma once

#include "session/format/header.h"

/* Whether a header that was reached from the previous record can be believed. */
bool boundary_is_plausible(struct record_header frame);

/*
 * After damage: moves `*at` to the next place from which a run of well-formed records starts. False
 * if there is none yet; `*at` is then where to go on once more bytes have come, at most 64 KiB
 * before `end`.
 */
bool boundary_find(const struct header *header, const u8 **at, const u8 *end, bool ends_stream);

/*
 * The size of the record at `start`, which is less than `size` if others follow where its fields
 * end. A size that damage has raised may lead to a later record, and nothing else would look amiss.
 */
size_t boundary_true_size(const struct header *header, const u8 *start, size_t size, const u8 *end,
			  bool ends_stream);
