/* SPDX-License-Identifier: MIT */
/* The series of a JSON profile's first run. */
#ifndef TESTS_SAMPLER_SERIES_H
#define TESTS_SAMPLER_SERIES_H

#include "support/test.h"

static inline json_t *series_of(const json_t *profile)
{
	return member(json_array_get(member(profile, "runs"), 0), "series");
}

/* The name is NULL for a track that has none. */
static inline json_t *find_track(const json_t *profile, const char *kind, const char *name)
{
	json_t *tracks = member(series_of(profile), "tracks");

	for (size_t i = 0; i < json_array_size(tracks); i++) {
		json_t *track = json_array_get(tracks, i);
		const char *own = json_string_value(member(track, "name"));

		if (strcmp(text_of(track, "kind"), kind) == 0 &&
		    (name && own ? strcmp(name, own) == 0 : name == own))
			return track;
	}
	return NULL;
}

static inline json_t *track_of(const json_t *profile, const char *kind, const char *name)
{
	json_t *track = find_track(profile, kind, name);

	if (!track)
		fail_with("no track of %s named %s", kind, name ? name : "null");
	return track;
}

static inline json_t *bin_mean(const json_t *track, size_t bin)
{
	json_t *mean = json_array_get(json_array_get(member(track, "bins"), bin), 0);

	assert_non_null(mean);
	return mean;
}

#endif
