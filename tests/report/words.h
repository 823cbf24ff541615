/* SPDX-License-Identifier: MIT */
#ifndef TESTS_REPORT_WORDS_H
#define TESTS_REPORT_WORDS_H

#include "report/profiles.h"
#include "report/terminal.h"

/* Checks that the report is printable and within the page, and gives it with single spaces. */
static inline const char *words_of(const struct profi_profile *profile)
{
	char *text = report_as(profile, "r.txt");
	char *words = repeated('\0', strlen(text));
	char *out = words;

	for (char *line; (line = next_line(&text)); *out++ = '\n') {
		assert_in_range(terminal_columns(line, ""), 0, 100);
		for (line += strspn(line, " "); *line; line++) {
			assert_false(line[0] == ' ' && !line[1]);
			if (line[0] != ' ' || line[1] != ' ')
				*out++ = *line;
		}
	}
	return words;
}

#endif
