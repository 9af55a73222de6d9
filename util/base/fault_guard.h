/* For calling a library that trusts its input, with input that cannot be trusted. */
#pragma once

#include "base/types.h"

/*
 * False if the call ended in a bad access, a division by zero or a full stack. What it had
 * allocated is then lost, and whatever it was changing must not be used again.
 */
bool fault_guard_call(void (*function)(void *context), void *context);

struct sigaction;

/* As sigaction(), but the action for a fault applies only outside guarded calls. */
void fault_guard_sigaction(int signal, const struct sigaction *action, struct sigaction *previous);
