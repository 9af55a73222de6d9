/* The defaults that perf's configuration files set. */
#pragma once

#include "settings/settings.h"

enum config_scope {
	CONFIG_FOR_NAMES, /* only where binaries are found */
	CONFIG_FOR_REPORT,
};

/* Reads $PERF_CONFIG, or else /etc/perfconfig and ~/.perfconfig. Options come afterwards. */
MUST_CHECK struct error *config_load(struct settings *settings, enum config_scope scope);
