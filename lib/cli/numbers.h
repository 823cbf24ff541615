/* SPDX-License-Identifier: MIT */
/* A set of ranks or threads as a short text, such as "0-2,5". All zero is empty. */
#ifndef CLI_NUMBERS_H
#define CLI_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

#include "cli/cli.h"

struct cli_numbers {
	uint64_t count;
	uint64_t first, last; /* the latest range, which is not yet in the text */
	bool is_cut;
	char text[96];
};

/* In ascending order; a number may come again. */
void cli_numbers_add(struct cli_numbers *numbers, uint64_t first, uint64_t last);

/* "rank 3", "ranks 0-2,5", or for a very long list "ranks 0,2,4,...,998 (500)". */
struct cli_text cli_numbers_text(const struct cli_numbers *numbers, const char *noun);

/* For qsort(). */
static inline int cli_compare(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

#endif
