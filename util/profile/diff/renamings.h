/* Which programs, libraries and threads of different runs are one, under different names. */
#pragma once

#include "profile/diff/pairing.h"

enum side {
	OLD,
	NEW,
	SIDES,
};

struct label_shares {
	double of[SIDES];
	u64 runs; /* that have it, as bits */
};

struct matcher {
	struct pairing *pairing;
	VECTOR(struct label_shares) shares; /* by label */
	u32 symbol_key;			    /* or NO_ID */
};

/* Adds them to the pairing's, for one of the keys that are compared. */
void find_renamings(const struct matcher *matcher, u32 key);
