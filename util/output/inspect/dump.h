/* Every record of a recording, in hex and in words, for --dump-raw-trace. */
#pragma once

#include "machine/machine.h"
#include "output/inspect/record_counts.h"
#include "output/writer.h"

struct dump;

struct dump *dump_create(struct writer *writer, struct input *input, struct machine *machine,
			 unsigned workers);

/* Writes the records of a round, which the machine has been given and which may be changed. */
void dump_add(struct dump *dump, struct ordered_record *const *records, size_t count);

/* Adds the samples that it saw to `samples`. */
void dump_destroy(struct dump *dump, struct sample_counts *samples);
