/* The syntax of perf's configuration files, which is that of git's. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* `name` is such as `report.children`. `value` is NULL if the line has no `=`. */
typedef struct error *config_handler(void *context, const char *name, const char *value);

/* Calls the handler for each setting. Errors, the handler's too, name the path and the line. */
MUST_CHECK struct error *config_file_read(const char *path, config_handler *handle, void *context);
