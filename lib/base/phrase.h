/* SPDX-License-Identifier: MIT */
/* A short text for people, returned by value so that several can stand in one call. */
#ifndef PROFI_PHRASE_H
#define PROFI_PHRASE_H

#include <stdarg.h>
#include <stdio.h>

#include "base/escape.h"

struct profi_phrase {
	char text[512];
};

__attribute__((format(printf, 1, 2))) static inline struct profi_phrase
profi_phrase_of(const char *format, ...)
{
	struct profi_phrase phrase;
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
	va_end(arguments);
	return phrase;
}

/* Users' text, made safe for a terminal. */
static inline struct profi_phrase profi_show(const char *text)
{
	struct profi_phrase shown;

	profi_printable(shown.text, sizeof shown.text, text);
	return shown;
}

#endif
