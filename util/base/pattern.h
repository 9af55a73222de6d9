/* A regular expression that the user may give. All zeros is none. */
#pragma once

#include "base/error.h"

#include <regex.h>

struct pattern {
	bool compiled;
	regex_t regex;
};

MUST_CHECK struct error *pattern_set(struct pattern *pattern, const char *text);
void pattern_deinit(struct pattern *pattern);
