/* SPDX-License-Identifier: MIT */
/* What the driver and a tool's program say to each other. */
#ifndef BENCH_TURN_H
#define BENCH_TURN_H

#define CASES 16

/* The program's first words. */
struct offer {
	char tool[16];
	char why_left_out[64]; /* empty if it is not */
	int period;
	struct {
		char name[32];
		char why_not[64];
	} cases[CASES];
};

/* Its answer to one byte, the number of a case. */
struct turn {
	double floor_ns;
	double pair_ns;
	double slowdown; /* of a case that has work of its own; else 0 */
};

#endif
