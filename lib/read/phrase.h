/* SPDX-License-Identifier: MIT */
/* A short text for people, returned by value so that several can stand in one call. */
#ifndef PROFI_PHRASE_H
#define PROFI_PHRASE_H

#include "base/escape.h"

struct profi_phrase {
	char text[512];
};

/* Users' text, made safe for a terminal. */
static inline struct profi_phrase profi_show(const char *text)
{
	struct profi_phrase shown;

	profi_printable(shown.text, sizeof shown.text, text);
	return shown;
}

#endif
