/* SPDX-License-Identifier: MIT */
#include "profile/ranges.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
	LONGEST_LIST = 32,
};

static struct profi_phrase latest(const struct profi_ranges *ranges)
{
	if (ranges->first == ranges->last)
		return profi_phrase_of("%" PRIu64, ranges->first);
	return profi_phrase_of("%" PRIu64 "-%" PRIu64, ranges->first, ranges->last);
}

static void close_range(struct profi_ranges *ranges)
{
	size_t length = strlen(ranges->text);

	if (length < LONGEST_LIST)
		(void)snprintf(ranges->text + length, sizeof ranges->text - length, "%.41s,",
			       latest(ranges).text);
	else
		ranges->is_cut = true;
}

void profi_ranges_add(struct profi_ranges *ranges, uint64_t first, uint64_t last)
{
	if (ranges->count && last <= ranges->last)
		return;
	if (!ranges->count) {
		ranges->first = first;
	} else if (first != ranges->last + 1) {
		close_range(ranges);
		ranges->first = first;
	}
	ranges->last = last;
	ranges->count += last - first + 1;
}

struct profi_phrase profi_ranges_text(const struct profi_ranges *ranges, const char *noun)
{
	if (ranges->is_cut)
		return profi_phrase_of("%ss %s...,%s (%" PRIu64 ")", noun, ranges->text,
				       latest(ranges).text, ranges->count);
	return profi_phrase_of("%s%s %s%s", noun, ranges->count > 1 ? "s" : "", ranges->text,
			       latest(ranges).text);
}
