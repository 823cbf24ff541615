/* SPDX-License-Identifier: MIT */
/* The sampler's series as counters, in steps that are as fine as the room that is left allows. */
#include "profile/series.h"

#include "services/trace/cut.h"

static const char *name_of(const struct profi_profile *profile, const struct profi_track *track)
{
	return track->name == PROFI_NONE ? NULL : profi_text(profile, track->name);
}

static uint32_t bins_per_step(const struct profi_profile *profile,
			      const struct profi_series *series, uint64_t room)
{
	const struct profi_track *tracks = series->tracks.items;
	uint64_t step_cost = 1;

	for (uint32_t i = 0; i < series->tracks.count; i++) {
		const char *name = name_of(profile, &tracks[i]);

		step_cost += PROFI_COUNTER_COST + (name ? profi_trace_text_size(name) : 0);
	}
	return profi_axis_bins(&series->axis) /
		       (uint32_t)profi_min(room / step_cost + 1, PROFI_MAX_BINS + 1) +
	       1;
}

static void put_track(struct profi_trace_json *json, const struct profi_trace_cut *cut,
		      const struct profi_axis *axis, const struct profi_track *track, uint32_t step)
{
	uint32_t bins = profi_axis_bins(axis);
	bool has_last = false;
	double mean, last = 0;

	for (uint32_t bin = 0; bin < bins; bin += step) {
		if (!profi_track_mean(track, axis, bin, (uint32_t)profi_min(bin + step, bins),
				      &mean) ||
		    (has_last && prof_impl_bits(mean) == prof_impl_bits(last)))
			continue;
		profi_trace_put_counter(
			json, profi_track_kind_key(track->kind), name_of(cut->profile, track),
			cut->origin_ns + (int64_t)profi_axis_start_ns(axis, bin), mean);
		last = mean;
		has_last = true;
	}
}

void profi_trace_put_series(struct profi_trace_json *json, const struct profi_trace_cut *cut)
{
	const struct profi_series *series = cut->profile->series.items;
	const struct profi_track *tracks;
	uint32_t step;

	/* The profile is this process's alone, so it has one at most. */
	if (!cut->profile->series.count)
		return;
	tracks = series->tracks.items;
	step = bins_per_step(cut->profile, series, json->room);
	for (uint32_t i = 0; i < series->tracks.count; i++)
		put_track(json, cut, &series->axis, &tracks[i], step);
}
