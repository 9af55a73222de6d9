/* Reading a recording from start to end, on several threads. */
#pragma once

#include "session/reader/walker.h"

/* An input can be read once. What is wrong with it goes to its damage log. */
struct input_counts session_read(struct input *input, const struct sink *sink, unsigned workers);
