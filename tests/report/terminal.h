/* SPDX-License-Identifier: MIT */
/* Text as a terminal takes it, by libc's tables and not by prof's. */
#ifndef TESTS_REPORT_TERMINAL_H
#define TESTS_REPORT_TERMINAL_H

#include <locale.h>
#include <wchar.h>
#include <wctype.h>

#include "support/test.h"

/* Fails the test on invalid UTF-8 and on a control character that is not among the allowed. */
static inline size_t terminal_columns(const char *text, const char *allowed)
{
	const char *end = text + strlen(text);
	mbstate_t state = {0};
	size_t columns = 0;

	if (!setlocale(LC_CTYPE, "C.UTF-8"))
		skip_for_lack_of("the C.UTF-8 locale");
	while (text < end) {
		wchar_t wide = 0;
		size_t length = mbrtowc(&wide, text, (size_t)(end - text), &state);
		bool reorders = wide >= 0x202a && wide <= 0x202e;

		if (length > 4)
			fail_with("invalid UTF-8 at byte 0x%02x", (unsigned char)*text);
		if (reorders || (iswcntrl((wint_t)wide) && !strchr(allowed, *text)))
			fail_with("control character U+%04X", (unsigned)wide);
		columns += wcwidth(wide) > 0 ? (size_t)wcwidth(wide) : 0;
		text += length;
	}
	setlocale(LC_CTYPE, "C");
	return columns;
}

#endif
