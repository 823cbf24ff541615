/* SPDX-License-Identifier: MIT */
/* The sampler's series of one run, from JSON. */
#include <math.h>
#include <string.h>

#include "profile/validity.h"
#include "read/json/fields.h"

static double real_or(struct profi_json_reader *in, const json_t *value, const char *key,
		      double otherwise)
{
	if (!value || json_is_null(value))
		return otherwise;
	return profi_json_value(in, value, key, PROFI_UNIT_REAL).real;
}

static void read_bins(struct profi_json_reader *in, const json_t *object, uint32_t count,
		      struct profi_track *track)
{
	const json_t *bins = profi_member_of_type(in, object, "bins", JSON_ARRAY);

	profi_require(in, json_array_size(bins) == count, "bins",
		      "does not reach from 0 to last_s");
	for (uint32_t i = 0; i < count && !in->has_failed; i++) {
		const json_t *bin = json_array_get(bins, i);

		track->bins[i].sum = real_or(in, json_array_get(bin, 1), "bins", (double)INFINITY);
		track->bins[i].ns =
			profi_json_value(in, json_array_get(bin, 2), "bins", PROFI_UNIT_COUNT)
				.count;
	}
}

static void read_track(struct profi_json_reader *in, const json_t *object,
		       struct profi_series *series)
{
	const char *kind = profi_json_name(in, object, "kind");
	const char *name =
		profi_member(object, "name") ? profi_json_name(in, object, "name") : NULL;
	struct profi_track track = {0};

	/* A kind of a later version is passed over, as an unknown key is. */
	while (strcmp(kind, profi_track_kind_key(track.kind)) != 0)
		if (++track.kind == PROFI_TRACK_KINDS)
			return;
	profi_require(in, !name || profi_track_kind_has_names(track.kind), "name",
		      "is given to a track whose kind has none");
	track.peak = real_or(in, profi_member(object, "peak"), "peak", -(double)INFINITY);
	read_bins(in, object, profi_axis_bins(&series->axis), &track);
	if (!in->has_failed)
		profi_require_memory(in, profi_series_add_track(in->profile, series, name, &track,
								series->axis.shift) == 0);
}

static struct profi_axis read_axis(struct profi_json_reader *in, const json_t *object)
{
	uint64_t bin_ns = profi_json_ns(in, object, "bin_s");
	struct profi_axis axis = {0, profi_json_ns(in, object, "first_s"),
				  profi_json_ns(in, object, "last_s")};

	while (axis.shift < PROFI_MAX_SHIFT && UINT64_C(1) << axis.shift < bin_ns)
		axis.shift++;
	profi_require(in, UINT64_C(1) << axis.shift == bin_ns, "bin_s",
		      "is not a power of two of nanoseconds");
	profi_require(in, axis.last_ns <= (uint64_t)PROFI_MAX_BINS << axis.shift, "last_s",
		      "is beyond the last bin that a series can have");
	profi_require(in, axis.first_ns <= axis.last_ns, "first_s", "is after last_s");
	/* Without samples, it must not move the start of another rank's series. */
	if (!profi_member(object, "first_s"))
		axis.first_ns = UINT64_MAX;
	return axis;
}

void profi_json_read_series(struct profi_json_reader *in, const json_t *object,
			    const uint32_t run_id[3])
{
	const json_t *tracks = profi_member_of_type(in, object, "tracks", JSON_ARRAY);
	const struct profi_axis axis = read_axis(in, object);
	struct profi_series *series = profi_profile_series(in->profile, run_id, &axis);

	if (!profi_require_memory(in, series != NULL) || !series)
		return;
	series->samples = profi_json_count(in, object, "samples");
	profi_require(in, profi_samples_are_valid(series->samples, &axis), "samples",
		      "does not agree with first_s and last_s");
	for (size_t i = 0; i < json_array_size(tracks) && !in->has_failed; i++)
		read_track(in, json_array_get(tracks, i), series);
}
