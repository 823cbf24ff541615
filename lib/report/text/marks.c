/* SPDX-License-Identifier: MIT */
/* The symbols that qualify a row of the text report, and their legend. */
#include "prof.h"
#include "report/text/text.h"

static const struct {
	uint32_t bit;
	char symbol;
	const char *meaning;
} marks[] = {
	{PROF_INFO_MISUSED, '!', "misused: its starts and stops did not match; see the problems"},
	{PROF_INFO_OPEN, '>', "open: a call had not finished, and counts up to where it was cut"},
	{PROFI_MARK_REENTERED, '@', "re-entered: only the outermost calls are counted and timed"},
	{PROF_INFO_ESTIMATED, '~', "estimated: not every figure was measured"},
	{PROF_INFO_TORN, '?', "torn: read in mid-update, so the figures may disagree by a call"},
	{PROF_INFO_BOUNDED, '<',
	 "bounded: its wall time is a lower bound, so its rates may be less"},
	{PROF_INFO_PARTIAL, '^',
	 "partial: lacks the work of parallel regions that prof could not see"},
	{PROFI_MARK_NO_PATH, '+',
	 "not in the call tree: its callers are unknown, and one above may hold its time"},
	{PROFI_PATH_WORKERS, '&',
	 "workers: holds the time of other threads or of spans, which its callers' time leaves "
	 "out"},
};

#define MARK_COUNT (sizeof marks / sizeof *marks)
_Static_assert(MARK_COUNT < PROFI_MARKS_BYTES, "all symbols fit");

char *profi_marks_symbols(char *out, uint32_t set)
{
	size_t length = 0;

	for (size_t i = 0; i < MARK_COUNT; i++) {
		if (set & marks[i].bit)
			out[length++] = marks[i].symbol;
	}
	out[length] = '\0';
	return out;
}

void profi_marks_put_legend(struct profi_sink *sink, uint32_t set)
{
	for (size_t i = 0; i < MARK_COUNT; i++) {
		if (!(set & marks[i].bit))
			continue;
		profi_put_char(sink, marks[i].symbol);
		profi_put_char(sink, ' ');
		profi_put(sink, marks[i].meaning);
		profi_put_char(sink, '\n');
	}
}
