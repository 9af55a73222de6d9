/* Summing the branches that pass the filters into basic blocks. Private to profile.c. */
#pragma once

#include "profile/rows/profile.h"

void profile_sum_blocks(struct profile *profile);
