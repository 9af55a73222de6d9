/* Restores the terminal when the program ends abruptly: by a signal, or for lack of memory. */
#pragma once

/* Remembers the modes of standard output as they are now, and copies `sequence`, to be sent then.
 */
void rescue_arm(const char *sequence);
void rescue_disarm(void);
