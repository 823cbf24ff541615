/* SPDX-License-Identifier: MIT */
#include "cli/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
	RANGE_SIZE = 44,
	LONGEST_LIST = 32,
};

static void print_range(char *out, const struct cli_numbers *numbers, const char *end)
{
	if (numbers->first == numbers->last)
		(void)snprintf(out, RANGE_SIZE, "%" PRIu64 "%s", numbers->first, end);
	else
		(void)snprintf(out, RANGE_SIZE, "%" PRIu64 "-%" PRIu64 "%s", numbers->first,
			       numbers->last, end);
}

static void close_range(struct cli_numbers *numbers)
{
	size_t length = strlen(numbers->text);

	if (length < LONGEST_LIST)
		print_range(numbers->text + length, numbers, ",");
	else
		numbers->is_cut = true;
}

void cli_numbers_add(struct cli_numbers *numbers, uint64_t first, uint64_t last)
{
	if (numbers->count && last <= numbers->last)
		return;
	if (!numbers->count) {
		numbers->first = first;
	} else if (first != numbers->last + 1) {
		close_range(numbers);
		numbers->first = first;
	}
	numbers->last = last;
	numbers->count += last - first + 1;
}

struct cli_text cli_numbers_text(const struct cli_numbers *numbers, const char *noun)
{
	struct cli_text whole;
	char latest[RANGE_SIZE];

	print_range(latest, numbers, "");
	if (numbers->is_cut)
		(void)snprintf(whole.text, sizeof whole.text, "%ss %s...,%s (%" PRIu64 ")", noun,
			       numbers->text, latest, numbers->count);
	else
		(void)snprintf(whole.text, sizeof whole.text, "%s%s %s%s", noun,
			       numbers->count > 1 ? "s" : "", numbers->text, latest);
	return whole;
}
