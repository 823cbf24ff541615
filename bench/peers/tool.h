/* SPDX-License-Identifier: MIT */
/*
 * A tool under comparison. Each has a program of its own, made of the same cases. These are written
 * with prof's macros, to which a peer's header gives its own meaning.
 */
#ifndef BENCH_TOOL_H
#define BENCH_TOOL_H

#include <stdbool.h>
#include <stdint.h>

enum need {
	NOTHING,
	HANDLES,
	FLOPS,
	THREADS,
	FORTRAN_HANDLES,
	FORTRAN_NAMES,
	NEEDS,
};

extern const struct tool {
	const char *name;
	const char *lacks[NEEDS]; /* the reason, for each need that it cannot meet */
	uint64_t pairs;           /* of one timing */
	int period;               /* it takes part in one of so many rounds */
} tool;

/* Gives the reason if the tool does not work here, and else NULL. */
const char *tool_start(void);

/* On each further thread, before its first pair. */
void tool_start_thread(void);

/* Ends the recording, and tells whether the tool's own count is right. */
bool tool_counted(uint64_t calls, uint64_t reentries);

#endif
