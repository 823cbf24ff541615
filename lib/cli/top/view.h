/* SPDX-License-Identifier: MIT */
/* The parts of what prof top shows. */
#ifndef CLI_TOP_VIEW_H
#define CLI_TOP_VIEW_H

#include "read/live_folder.h"

/* Lines go to stdout. */
struct cli_screen {
	size_t columns; /* these two are SIZE_MAX unless it is a terminal */
	size_t lines;
	size_t used_lines;
	bool is_terminal;
	bool has_colour;
};

enum cli_style {
	CLI_PLAIN,
	CLI_HEADING,
	CLI_NOTABLE,
	CLI_ALARMING,
};

/*
 * The head is ASCII and comes first. The rest is made printable, and loses its middle if the line
 * is too wide. The line is dropped if the screen is full.
 */
__attribute__((format(printf, 4, 5))) void cli_line(struct cli_screen *screen, enum cli_style style,
						    const char *head, const char *format, ...);
void cli_empty_line(struct cli_screen *screen);

/* How many of count items to show in so many lines: if not all, one line is left to say so. */
size_t cli_fitting(size_t count, size_t lines);

/* Rates are over the time since the earlier profile, or over the whole run if that is NULL. */
struct cli_span {
	const struct profi_profile *earlier;
	uint64_t length_ns;
};

#define CLI_EVENTS_HEADING_LINES 3
size_t cli_count_events(const struct profi_profile *profile);
void cli_show_events(struct cli_screen *screen, const struct profi_profile *profile,
		     struct cli_span span, size_t lines);

/* Takes at most so many lines, its heading among them. */
void cli_show_stacks(struct cli_screen *screen, const struct profi_live_job *job, size_t lines);

#endif
