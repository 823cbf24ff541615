/* SPDX-License-Identifier: MIT */
/* A profile's counters. They have tables of their own, since most profiles have none. */
#include <errno.h>

#include "profile/profile.h"

int profi_profile_list_counter(struct profi_profile *profile, const char *counter)
{
	const uint32_t key[3] = {profi_strings_get(&profile->strings, counter)};

	if (key[0] == PROFI_NONE ||
	    !profi_table_get(&profile->counter_names, sizeof(struct profi_counter_name), key))
		return -ENOMEM;
	return 0;
}

int profi_profile_add_counter(struct profi_profile *profile, const char *stage, const char *name,
			      const char *counter, struct profi_counter_sum sum)
{
	const uint32_t key[3] = {profi_strings_get(&profile->strings, stage),
				 profi_strings_get(&profile->strings, name),
				 profi_strings_get(&profile->strings, counter)};
	struct profi_counter *item = NULL;

	if (key[0] != PROFI_NONE && key[1] != PROFI_NONE && key[2] != PROFI_NONE)
		item = profi_table_get(&profile->counters, sizeof *item, key);
	if (!item)
		return -ENOMEM;
	item->sum.value += sum.value;
	item->sum.calls += sum.calls;
	return 0;
}

struct profi_counter_sum profi_row_counter(const struct profi_profile *profile,
					   const struct profi_row *row, uint32_t counter)
{
	const uint32_t key[3] = {row->stage, row->name, counter};
	const struct profi_counter *item = profi_table_find(&profile->counters, sizeof *item, key);

	return item ? item->sum : (struct profi_counter_sum){0};
}

bool profi_row_has_partial_counter(const struct profi_profile *profile, const struct profi_row *row)
{
	PROFI_EACH_ITEM (const struct profi_counter_name, listed, profile->counter_names) {
		uint64_t calls = profi_row_counter(profile, row, listed->name).calls;

		if (calls && calls < row->values[PROFI_CALLS].count)
			return true;
	}
	return false;
}
