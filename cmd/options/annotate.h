/* What the options of annotations come to, for the commands that take them. */
#pragma once

#include "settings/settings.h"

MUST_CHECK struct error *check_annotation_options(const struct settings *settings);

/* The style still lacks its events. */
struct annotation_style annotation_style_for(const struct settings *settings);
