/* SPDX-License-Identifier: MIT */
/* Figures for people to read: three significant digits and a unit. Counts stay exact. */
#ifndef PROFI_UNITS_H
#define PROFI_UNITS_H

#include <stdint.h>

/* Returned by value, so that several can stand in one call. */
struct profi_figure {
	char text[32];
};

struct profi_figure profi_figure_count(uint64_t count);                   /* 1,048,576 */
struct profi_figure profi_figure_time(double ns);                         /* 12.3 ms */
struct profi_figure profi_figure_amount(double amount, const char *unit); /* 4.50 Gflop */

/* These are "-" where the whole or the time is 0. */
struct profi_figure profi_figure_share(double part, double whole); /* 45.6% */
struct profi_figure profi_figure_rate(double amount, double ns);   /* 2.31, in 10^9 a second */

#endif
