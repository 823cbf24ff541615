/* SPDX-License-Identifier: MIT */
/* A full screen on stdout, which is given back as it was at any end or suspension. */
#ifndef CLI_TOP_TERMINAL_H
#define CLI_TOP_TERMINAL_H

#include <stddef.h>
#include <stdint.h>

enum cli_wakening {
	CLI_TIME_IS_UP,
	CLI_REDRAW, /* the window has a new size, or the process was continued */
	CLI_QUIT,
};

void cli_terminal_size(size_t *columns, size_t *lines);

void cli_terminal_take(void);
void cli_terminal_give_back(void);

/* The deadline is on the clock of profi_monotonic_ns(). */
enum cli_wakening cli_terminal_wait(uint64_t deadline_ns);

#endif
