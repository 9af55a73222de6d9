/*
 * A function that can fail returns a struct error, or NULL for success. The receiver owns it.
 * Messages are short, start in lower case and quote their subject.
 */
#pragma once

#include "base/types.h"

struct error {
	char *message;
};

struct error *error_new(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

/* As error_new(), followed by ": " and the text for errno. */
struct error *error_from_errno(const char *format, ...) PRINTF_LIKE(1, 2)
	__attribute__((returns_nonnull));

/* Puts this text and ": " before the message of `error`, and returns it. NULL stays NULL. */
struct error *error_within(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

void error_destroy(struct error *error);

/* Passes a failure on to the caller. */
#define TRY(call)                                                                                  \
	do {                                                                                       \
		struct error *const failure_ = (call);                                             \
		if (failure_)                                                                      \
			return failure_;                                                           \
	} while (0)
