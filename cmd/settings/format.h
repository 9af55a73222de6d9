/* The forms that output can take. */
#pragma once

#include "settings.h"

#include "output/export/formats.h"

struct format_traits {
	const char *name;
	const char *extensions[2];
	format_writer *write; /* NULL unless a report can be exported in it */
	enum kept_stacks stacks;
};

const struct format_traits *format_traits(enum format format);

/* NULL past the last. */
const char *format_name(enum format format);

/* --format, else what the output file's name implies, else FORMAT_TEXT. */
enum format format_of(const struct settings *settings);

/* Refuses an extension that promises a format which does not exist. */
MUST_CHECK struct error *check_output_name(const struct settings *settings);
