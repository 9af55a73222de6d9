/* The files that people take for a recording. */
#pragma once

#include "base/error.h"
#include "session/input/stream.h"

/* Says what a stream is that does not start as a recording, and what to do about it. */
struct error *explain_mistaken_input(struct stream *stream);
