#include "base/pattern.h"

void pattern_deinit(struct pattern *pattern)
{
	if (pattern->compiled)
		regfree(&pattern->regex);
	pattern->compiled = false;
}

struct error *pattern_set(struct pattern *pattern, const char *text)
{
	char reason[128];

	pattern_deinit(pattern);

	const int failure = regcomp(&pattern->regex, text, REG_EXTENDED | REG_NOSUB);
	pattern->compiled = !failure;
	if (!failure)
		return NULL;
	regerror(failure, &pattern->regex, reason, sizeof(reason));
	return error_new("'%s' is not a regular expression: %s", text, reason);
}
