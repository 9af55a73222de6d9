/* The source side of an annotation. Private to annotation.c. */
#pragma once

#include "profile/annotate/annotation.h"

/* Fills in `files` and `lines` from the instructions' frames and costs. */
void annotation_gather_lines(struct annotation *annotation, struct source_files *files,
			     struct timespec built);
