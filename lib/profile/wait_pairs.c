/* SPDX-License-Identifier: MIT */
#include "profile/wait_pairs.h"

#include <errno.h>
#include <string.h>

static const struct profi_wait_sample *find(const struct profi_path *path, uint32_t role,
					    uint32_t size_class)
{
	for (uint32_t i = 0; path && path->samples && i < path->samples->count; i++)
		if (path->samples->items[i].role == role &&
		    path->samples->items[i].size_class == size_class)
			return &path->samples->items[i];
	return NULL;
}

bool profi_find_pair(const struct profi_profile *profile, const struct profi_path *wait,
		     uint32_t size_class, struct profi_wait_site halves[2])
{
	static const char *const blocking[] = {
		[PROFI_ROLE_SEND] = "MPI_Send", [PROFI_ROLE_RECEIVE] = "MPI_Recv"};

	for (uint32_t role = PROFI_ROLE_SEND;
	     size_class && !profi_is_blocking(profile, wait) && role <= PROFI_ROLE_RECEIVE;
	     role++) {
		const uint32_t key[3] = {wait->stage,
					 profi_strings_find(&profile->strings, blocking[role]),
					 wait->parent};
		const struct profi_path *sibling =
			profi_table_find(&profile->paths, sizeof *sibling, key);

		halves[0] = (struct profi_wait_site){
			wait, find(wait, PROFI_ROLE_EXCHANGE - role, size_class)};
		halves[1] = (struct profi_wait_site){sibling, find(sibling, role, size_class)};
		if (halves[0].sample && halves[1].sample &&
		    halves[0].sample->calls == halves[1].sample->calls)
			return true;
	}
	return false;
}

bool profi_is_blocking(const struct profi_profile *profile, const struct profi_path *path)
{
	return strncmp(profi_text(profile, path->name), "MPI_Wait", strlen("MPI_Wait")) != 0;
}

/* Ranks differ in which half does the transfer, so only their sum is alike. */
int profi_waits_add_pairs(struct profi_profile *profile)
{
	struct profi_wait_site halves[2];

	PROFI_EACH_ITEM (struct profi_path, path, profile->paths) {
		for (uint32_t size_class = 0; path->samples && size_class < PROFI_SIZE_CLASSES;
		     size_class++) {
			struct profi_wait_sample sum;

			if (!profi_find_pair(profile, path, size_class, halves))
				continue;
			sum = *halves[0].sample;
			sum.role = PROFI_ROLE_PAIR;
			sum.time += halves[1].sample->time;
			for (int i = 0; i < PROFI_SAMPLED_CALLS; i++)
				if (sum.lengths[i] != PROFI_NOT_SAMPLED)
					sum.lengths[i] += halves[1].sample->lengths[i];
			if (profi_wait_samples_add(&path->samples, &sum))
				return -ENOMEM;
		}
	}
	return 0;
}
