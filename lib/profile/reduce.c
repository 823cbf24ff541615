/* SPDX-License-Identifier: MIT */
#include "profile/reduce.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/heap.h"
#include "base/phrase.h"
#include "profile/by_rank.h"
#include "profile/pack.h"
#include "profile/series.h"

static int receive(struct profi_profile *profile, struct profi_link *link, uint32_t from)
{
	const struct profi_run own = profi_profile_summary(profile);
	struct profi_profile received = {0};
	void *data = NULL;
	size_t size = 0;
	int error = link->receive(link, from, &data, &size);

	/* A sender that could not pack its profile sends nothing. */
	if (!error)
		error = size ? profi_profile_unpack(&received, data, size) : -ENOMEM;
	profi_free(data);
	/* Ranks may choose their run ids alone, so the receiver's becomes the sender's too. */
	if (!error && received.runs.count && profile->runs.count)
		error = profi_profile_join_runs(&received, own.id);
	if (!error)
		error = profi_series_merge(profile, &received, profile->runs.count ? own.id : NULL);
	profi_profile_free_series(&received);
	if (!error)
		error = profi_profile_absorb(profile, &received);
	profi_profile_free(&received);
	profi_profile_trim(profile);
	return error;
}

static void note_loss(struct profi_profile *profile, struct profi_link *link, uint64_t first,
		      uint64_t end, int error)
{
	const struct profi_phrase message =
		profi_phrase_of("ranks %" PRIu32 " to %" PRIu32 " are missing, or partly so: %s",
				profi_link_job_rank(link, first),
				profi_link_job_rank(link, end - 1), strerror(-error));

	profi_profile_add_problem(profile, "merge_failed", "", message.text, end - first);
}

void profi_profile_reduce(struct profi_profile *profile, struct profi_link *link)
{
	uint64_t step = 1;
	void *data;
	size_t size;

	for (; step < link->ranks && !(link->rank & step); step *= 2) {
		uint64_t child = link->rank + step;
		int error = child < link->ranks ? receive(profile, link, (uint32_t)child) : 0;

		if (error)
			note_loss(profile, link, child, profi_min(child + step, link->ranks),
				  error);
	}
	if (link->rank == 0) {
		/* Without memory, the waiting stays unknown. */
		profi_profile_settle(profile);
		return;
	}
	profi_profile_pack(profile, &data, &size);
	link->send(link, (uint32_t)(link->rank - step), data, size);
	profi_free(data);
}
