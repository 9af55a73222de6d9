/* The tasks of a recording as a tree, for --tasks and --mmaps. */
#pragma once

#include "machine/machine.h"
#include "output/writer.h"

/* The machine must be finished. `with_maps` lists what each task had mapped at the end. */
void write_task_tree(struct writer *writer, const struct machine *machine, bool with_maps,
		     unsigned workers);
