/* SPDX-License-Identifier: MIT */
#include "read/ranges.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
	RANGE_SIZE = 44,
	LONGEST_LIST = 32,
};

static void print_range(char *out, const struct profi_ranges *ranges, const char *end)
{
	if (ranges->first == ranges->last)
		(void)snprintf(out, RANGE_SIZE, "%" PRIu64 "%s", ranges->first, end);
	else
		(void)snprintf(out, RANGE_SIZE, "%" PRIu64 "-%" PRIu64 "%s", ranges->first,
			       ranges->last, end);
}

static void close_range(struct profi_ranges *ranges)
{
	size_t length = strlen(ranges->text);

	if (length < LONGEST_LIST)
		print_range(ranges->text + length, ranges, ",");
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
	struct profi_phrase whole;
	char latest[RANGE_SIZE];

	print_range(latest, ranges, "");
	if (ranges->is_cut)
		(void)snprintf(whole.text, sizeof whole.text, "%ss %s...,%s (%" PRIu64 ")", noun,
			       ranges->text, latest, ranges->count);
	else
		(void)snprintf(whole.text, sizeof whole.text, "%s%s %s%s", noun,
			       ranges->count > 1 ? "s" : "", ranges->text, latest);
	return whole;
}
