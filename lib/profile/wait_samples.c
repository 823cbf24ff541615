/* SPDX-License-Identifier: MIT */
/* Gathering the samples from which waits.c tells waiting from transfer. */
#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "profile/profile.h"

static int compare_kinds(const struct profi_wait_sample *a, const struct profi_wait_sample *b)
{
	int order = profi_compare(a->role, b->role);

	return order ? order : profi_compare(a->size_class, b->size_class);
}

void profi_keep_shorter(struct profi_wait_sample *into, const struct profi_wait_sample *from)
{
	for (int i = 0; i < PROFI_SAMPLED_CALLS; i++)
		into->lengths[i] = profi_min(into->lengths[i], from->lengths[i]);
}

int profi_wait_samples_add(struct profi_wait_samples **samples,
			   const struct profi_wait_sample *sample)
{
	struct profi_wait_samples *old = *samples, *more;
	uint32_t count = old ? old->count : 0, at = 0;

	while (at < count && compare_kinds(&old->items[at], sample) < 0)
		at++;
	if (at < count && compare_kinds(&old->items[at], sample) == 0) {
		old->items[at].threads += sample->threads;
		old->items[at].calls += sample->calls;
		old->items[at].time += sample->time;
		profi_keep_shorter(&old->items[at], sample);
		return 0;
	}
	more = profi_malloc(sizeof *more + (count + 1) * sizeof *sample);
	if (!more)
		return -ENOMEM;
	more->count = count + 1;
	for (uint32_t i = 0; i < count; i++)
		more->items[i + (i >= at)] = old->items[i];
	more->items[at] = *sample;
	profi_free(old);
	*samples = more;
	return 0;
}

int profi_wait_samples_merge(struct profi_wait_samples **into,
			     const struct profi_wait_samples *from)
{
	for (uint32_t i = 0; from && i < from->count; i++)
		if (profi_wait_samples_add(into, &from->items[i]))
			return -ENOMEM;
	return 0;
}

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
