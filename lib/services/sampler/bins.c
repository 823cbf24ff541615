/* SPDX-License-Identifier: MIT */
#include "services/sampler/bins.h"

#include <errno.h>
#include <math.h>
#include <string.h>

void profi_sample_add_thread(struct profi_sample *sample, const char *event)
{
	uint32_t at = 0;

	sample->values[PROFI_TRACK_THREADS]++;
	if (!event)
		return;
	sample->values[PROFI_TRACK_CONCURRENCY]++;
	while (at < sample->event_count && sample->events[at].name != event)
		at++;
	if (at < sample->event_count)
		sample->events[at].value++;
	else if (at < PROFI_MAX_SAMPLED_EVENTS)
		sample->events[sample->event_count++] = (struct profi_reading){event, 1};
	else
		sample->values[PROFI_TRACK_EVENT]++;
}

static void clear_track(struct profi_track *track, uint32_t kind)
{
	memset(track, 0, sizeof *track);
	track->kind = kind;
	track->peak = -(double)INFINITY;
}

void profi_bins_clear(struct profi_bins *bins, uint64_t period_ns)
{
	bins->axis = (struct profi_axis){0};
	while (period_ns >> bins->axis.shift > 1 && bins->axis.shift < PROFI_MAX_SHIFT)
		bins->axis.shift++;
	bins->samples = bins->event_count = bins->gauge_count = 0;
	for (uint32_t kind = 0; kind < PROFI_TRACK_GAUGE; kind++)
		clear_track(&bins->nameless[kind], kind);
}

static void coarsen(struct profi_bins *bins)
{
	for (uint32_t kind = 0; kind < PROFI_TRACK_GAUGE; kind++)
		profi_track_coarsen(&bins->nameless[kind], 1);
	for (uint32_t i = 0; i < bins->event_count; i++)
		profi_track_coarsen(&bins->events[i], 1);
	for (uint32_t i = 0; i < bins->gauge_count; i++)
		profi_track_coarsen(&bins->gauges[i], 1);
	bins->axis.shift++;
}

/*
 * The newcomer inherits the weight, so that the next one does not push it out in turn. An event
 * with more than the mean weight of the tracks thus never loses its own.
 */
static uint32_t fold_lightest_event(struct profi_bins *bins)
{
	uint32_t lightest = 0;

	for (uint32_t i = 1; i < bins->event_count; i++)
		if (bins->event_weights[i] < bins->event_weights[lightest])
			lightest = i;
	profi_track_merge(&bins->nameless[PROFI_TRACK_EVENT], &bins->events[lightest], 0);
	return lightest;
}

static uint32_t place_of_event(struct profi_bins *bins, const char *name)
{
	uint32_t at = 0;

	for (; at < bins->event_count; at++)
		if (bins->event_names[at] == name)
			return at;
	if (at < PROFI_MAX_SAMPLED_EVENTS)
		bins->event_weights[bins->event_count++] = 0;
	else
		at = fold_lightest_event(bins);
	bins->event_names[at] = name;
	clear_track(&bins->events[at], PROFI_TRACK_EVENT);
	return at;
}

void profi_bins_add(struct profi_bins *bins, const struct profi_sample *sample, uint64_t from_ns,
		    uint64_t to_ns)
{
	struct profi_axis *axis = &bins->axis;

	while ((to_ns - 1) >> axis->shift >= PROFI_MAX_BINS)
		coarsen(bins);
	if (!bins->samples++)
		axis->first_ns = from_ns;
	axis->last_ns = to_ns;
	for (uint32_t kind = 0; kind < PROFI_TRACK_GAUGE; kind++) {
		double value = sample->values[kind];

		if (!isnan(value) && (kind != PROFI_TRACK_EVENT || value > 0))
			profi_track_add(&bins->nameless[kind], axis->shift, from_ns, to_ns, value);
	}
	for (uint32_t i = 0; i < sample->event_count; i++) {
		uint32_t at = place_of_event(bins, sample->events[i].name);

		bins->event_weights[at] += sample->events[i].value * (double)(to_ns - from_ns);
		profi_track_add(&bins->events[at], axis->shift, from_ns, to_ns,
				sample->events[i].value);
	}
	for (uint32_t i = 0; i < sample->gauge_count; i++) {
		if (i == bins->gauge_count) {
			bins->gauge_names[bins->gauge_count++] = sample->gauges[i].name;
			clear_track(&bins->gauges[i], PROFI_TRACK_GAUGE);
		}
		profi_track_add(&bins->gauges[i], axis->shift, from_ns, to_ns,
				sample->gauges[i].value);
	}
}

int profi_bins_collect(const struct profi_bins *bins, const uint32_t run_id[3],
		       struct profi_profile *profile)
{
	struct profi_axis axis = bins->axis;
	struct profi_series *series;
	int error = 0;

	/* So that a rank without samples does not move the beginning of the others. */
	if (!bins->samples)
		axis.first_ns = UINT64_MAX;
	series = profi_profile_series(profile, run_id, &axis);
	if (!series)
		return -ENOMEM;
	series->samples += bins->samples;
	for (uint32_t kind = 0; kind < PROFI_TRACK_GAUGE && !error; kind++)
		if (kind != PROFI_TRACK_EVENT || bins->nameless[kind].peak > 0)
			error = profi_series_add_track(profile, series, NULL, &bins->nameless[kind],
						       axis.shift);
	for (uint32_t i = 0; i < bins->event_count && !error; i++)
		error = profi_series_add_track(profile, series, bins->event_names[i],
					       &bins->events[i], axis.shift);
	for (uint32_t i = 0; i < bins->gauge_count && !error; i++)
		error = profi_series_add_track(profile, series, bins->gauge_names[i],
					       &bins->gauges[i], axis.shift);
	return error;
}
