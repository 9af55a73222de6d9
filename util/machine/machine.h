/* What ran on the recorded machine, and what was mapped where, at every moment. */
#pragma once

struct machine;
