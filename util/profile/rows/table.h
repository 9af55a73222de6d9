/* Dealing a profile's rows out to tables, and putting them in order. Private to profile.c. */
#pragma once

#include "profile/rows/profile.h"

void tables_build(struct profile *profile);
void table_sort(const struct profile *profile, struct table *table);
