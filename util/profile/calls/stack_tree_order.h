/* The last step of making a stack tree: from ids in the order of arrival to ranks. */
#pragma once

#include "profile/calls/stack_tree.h"

/* An entry in the tally of addresses. */
struct address_entry {
	u64 dso, address;
	u64 rank; /* always 0, but every entry of a tally has one */
};

/* `addresses` has the frames if the tree is by address, and is otherwise empty. */
void stack_tree_put_in_order(struct stack_tree *tree, const struct tally *addresses);
