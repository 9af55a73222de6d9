/* What the system gives the process, and what happens when it takes something away. */
#pragma once

/* Call it before any thread starts. */
void prepare_resources(void);
