/* The shares of the kinds of branches, which follow the tables of branch mode. */
#pragma once

#include "profile/scan/scan.h"

/* Adds nothing unless branches were counted and have types. */
void text_add_branch_statistics(struct text *out, const struct scan *scan);
