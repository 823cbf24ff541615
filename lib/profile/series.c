/* SPDX-License-Identifier: MIT */
#include "profile/series.h"

#include <errno.h>
#include <math.h>
#include <string.h>

struct profi_series *profi_profile_series(struct profi_profile *profile, const uint32_t run_id[3],
					  const struct profi_axis *axis)
{
	uint32_t before = profile->series.count;
	struct profi_series *series = profi_table_get(&profile->series, sizeof *series, run_id);

	if (!series)
		return NULL;
	if (profile->series.count != before)
		series->axis = *axis;
	if (axis->shift > series->axis.shift) {
		PROFI_EACH_ITEM (struct profi_track, track, series->tracks)
			profi_track_coarsen(track, axis->shift - series->axis.shift);
		series->axis.shift = axis->shift;
	}
	series->axis.first_ns = profi_min(series->axis.first_ns, axis->first_ns);
	series->axis.last_ns = profi_max(series->axis.last_ns, axis->last_ns);
	return series;
}

const struct profi_track *profi_series_track(const struct profi_series *series,
					     enum profi_track_kind kind, uint32_t name)
{
	const uint32_t key[3] = {kind, name};

	return profi_table_find(&series->tracks, sizeof(struct profi_track), key);
}

const struct profi_series *profi_profile_find_series(const struct profi_profile *profile,
						     const uint32_t run_id[3])
{
	return profi_table_find(&profile->series, sizeof(struct profi_series), run_id);
}

static bool comes_before(const struct profi_profile *profile, const struct profi_track *a,
			 const struct profi_track *b)
{
	if (a->kind != b->kind)
		return a->kind < b->kind;
	if (a->name == PROFI_NONE || b->name == PROFI_NONE)
		return a->name != PROFI_NONE;
	return strcmp(profi_text(profile, a->name), profi_text(profile, b->name)) < 0;
}

const struct profi_track *profi_series_next_track(const struct profi_profile *profile,
						  const struct profi_series *series,
						  const struct profi_track *previous)
{
	const struct profi_track *tracks = series->tracks.items, *next = NULL;

	for (uint32_t i = 0; i < series->tracks.count; i++)
		if ((!previous || comes_before(profile, previous, &tracks[i])) &&
		    (!next || comes_before(profile, &tracks[i], next)))
			next = &tracks[i];
	return next;
}

static struct profi_track *track_of(struct profi_series *series, uint32_t kind, uint32_t name)
{
	const uint32_t key[3] = {kind, name};
	uint32_t before = series->tracks.count;
	struct profi_track *track = profi_table_get(&series->tracks, sizeof *track, key);

	if (series->tracks.count != before)
		track->peak = -(double)INFINITY;
	return track;
}

/* The position of the named track that sorts last, or PROFI_NONE if the kind has room for more. */
static uint32_t last_if_full(const struct profi_profile *profile, const struct profi_series *series,
			     uint32_t kind)
{
	const struct profi_track *tracks = series->tracks.items;
	uint32_t count = 0, last = PROFI_NONE;

	if (series->tracks.count < PROFI_MAX_NAMED_TRACKS)
		return PROFI_NONE;
	for (uint32_t i = 0; i < series->tracks.count; i++) {
		if (tracks[i].kind != kind || tracks[i].name == PROFI_NONE)
			continue;
		if (!count++ || comes_before(profile, &tracks[last], &tracks[i]))
			last = i;
	}
	return count < PROFI_MAX_NAMED_TRACKS ? PROFI_NONE : last;
}

static int fold_track(struct profi_series *series, uint32_t kind, uint32_t position)
{
	struct profi_track *rest = track_of(series, kind, PROFI_NONE);
	struct profi_track *tracks = series->tracks.items;
	uint32_t last = series->tracks.count - 1;

	if (!rest)
		return -ENOMEM;
	profi_track_merge(rest, &tracks[position], 0);
	memmove(&tracks[position], &tracks[last], sizeof *tracks);
	profi_table_keep(&series->tracks, sizeof *tracks, last);
	return 0;
}

/*
 * Sets *id to that of the track that takes the name's figures. Of too many names the least stay:
 * a choice by weight would depend on the order of the merge.
 */
static int admit(struct profi_profile *profile, struct profi_series *series, uint32_t kind,
		 const char *name, uint32_t *id)
{
	const struct profi_track *tracks = series->tracks.items;
	uint32_t last;

	*id = profi_strings_find(&profile->strings, name);
	if (*id != PROFI_NONE && profi_series_track(series, kind, *id))
		return 0;
	*id = PROFI_NONE;
	last = last_if_full(profile, series, kind);
	if (last != PROFI_NONE && strcmp(name, profi_text(profile, tracks[last].name)) > 0)
		return 0;
	if (last != PROFI_NONE && fold_track(series, kind, last))
		return -ENOMEM;
	*id = profi_strings_get(&profile->strings, name);
	return *id == PROFI_NONE ? -ENOMEM : 0;
}

int profi_series_add_track(struct profi_profile *profile, struct profi_series *series,
			   const char *name, const struct profi_track *track, uint32_t shift)
{
	struct profi_track *into;
	uint32_t id = PROFI_NONE;

	if (name && admit(profile, series, track->kind, name, &id))
		return -ENOMEM;
	into = track_of(series, track->kind, id);
	if (!into)
		return -ENOMEM;
	profi_track_merge(into, track, series->axis.shift - shift);
	return 0;
}

int profi_series_merge(struct profi_profile *into, const struct profi_profile *from,
		       const uint32_t *run_id)
{
	PROFI_EACH_ITEM (const struct profi_series, part, from->series) {
		struct profi_series *series =
			profi_profile_series(into, run_id ? run_id : part->run_id, &part->axis);

		if (!series)
			return -ENOMEM;
		/* A sum that came round to 0 would deny the bins. */
		series->samples += profi_min(part->samples, UINT64_MAX - series->samples);
		PROFI_EACH_ITEM (const struct profi_track, track, part->tracks)
			if (profi_series_add_track(into, series, profi_text(from, track->name),
						   track, part->axis.shift))
				return -ENOMEM;
	}
	return 0;
}
