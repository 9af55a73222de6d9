/*
 * The lines of a text file, however it was saved: a byte order mark is skipped, and LF, CRLF or CR
 * ends a line, as does the end of the text.
 */
#pragma once

#include "base/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct lines {
	char *at;
	char *end;
	char terminator;
};

struct lines lines_of(struct text *contents);

/* The next line, cut in place and without blanks at either end; NULL after the last. */
char *lines_next(struct lines *lines);
