/* Restores the terminal when the program ends abruptly: by a signal, or for lack of memory. */
#pragma once

/* Until disarmed, an abrupt end sends `sequence` and restores the terminal's present modes. */
void rescue_arm(const char *sequence);
void rescue_disarm(void);
