/* SPDX-License-Identifier: MIT */
/*
 * What the sampler saw over time. A profile has one series for each run that was sampled, and a
 * series has a track for each quantity. A bin holds sums, and its width is a power of two, so
 * merging and coarsening give the same result in any order.
 *
 *	for each struct profi_series in profile->series
 *		for each struct profi_track in series->tracks
 *			for (bin = 0; bin < profi_axis_bins(&series->axis); bin++)
 *				if (profi_track_mean(track, &series->axis, bin, bin + 1, &mean))
 *					from profi_axis_start_ns(&series->axis, bin) on, it is mean
 */
#ifndef PROFI_SERIES_H
#define PROFI_SERIES_H

#include "profile/profile.h"
#include "profile/track.h"

/* Finds or adds a run's series, and makes it span the axis too. NULL: no memory. */
struct profi_series *profi_profile_series(struct profi_profile *profile, const uint32_t run_id[3],
					  const struct profi_axis *axis);

/* Merges a track whose bins have the given shift. The name, or NULL, stands for the track's own. */
int profi_series_add_track(struct profi_profile *profile, struct profi_series *series,
			   const char *name, const struct profi_track *track, uint32_t shift);

/* Each gives NULL if there is none. The name is a number among the strings, or PROFI_NONE. */
const struct profi_track *profi_series_track(const struct profi_series *series,
					     enum profi_track_kind kind, uint32_t name);

const struct profi_series *profi_profile_find_series(const struct profi_profile *profile,
						     const uint32_t run_id[3]);

/* The track after the given one, or with NULL the first: by kind, then name, the nameless last. */
const struct profi_track *profi_series_next_track(const struct profi_profile *profile,
						  const struct profi_series *series,
						  const struct profi_track *previous);

/* A part of the merge. With a run id, every series becomes part of that run's. */
int profi_series_merge(struct profi_profile *into, const struct profi_profile *from,
		       const uint32_t *run_id);

#endif
