/* SPDX-License-Identifier: MIT */
/* A set of ranks or threads as a short text, such as "0-2,5". All zero is empty. */
#ifndef PROFI_RANGES_H
#define PROFI_RANGES_H

#include <stdbool.h>
#include <stdint.h>

#include "base/phrase.h"

struct profi_ranges {
	uint64_t count;
	uint64_t first, last; /* the latest range, which is not yet in the text */
	bool is_cut;
	char text[96];
};

/* In ascending order; a number may come again. */
void profi_ranges_add(struct profi_ranges *ranges, uint64_t first, uint64_t last);

/* "rank 3", "ranks 0-2,5", or for a very long list "ranks 0,2,4,...,998 (500)". */
struct profi_phrase profi_ranges_text(const struct profi_ranges *ranges, const char *noun);

#endif
