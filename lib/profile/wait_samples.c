/* SPDX-License-Identifier: MIT */
#include "profile/wait_samples.h"

#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "base/numbers.h"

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
