/* SPDX-License-Identifier: MIT */
#include "services/sampler/series.h"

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

void profi_recorder_clear(struct profi_recorder *recorder, uint64_t period_ns)
{
	recorder->axis = (struct profi_axis){0};
	while (period_ns >> recorder->axis.shift > 1 && recorder->axis.shift < PROFI_MAX_SHIFT)
		recorder->axis.shift++;
	recorder->samples = recorder->event_count = recorder->gauge_count = 0;
	for (uint32_t kind = 0; kind < PROFI_TRACK_GAUGE; kind++)
		clear_track(&recorder->nameless[kind], kind);
}

static void coarsen(struct profi_recorder *recorder)
{
	for (uint32_t kind = 0; kind < PROFI_TRACK_GAUGE; kind++)
		profi_track_coarsen(&recorder->nameless[kind], 1);
	for (uint32_t i = 0; i < recorder->event_count; i++)
		profi_track_coarsen(&recorder->events[i], 1);
	for (uint32_t i = 0; i < recorder->gauge_count; i++)
		profi_track_coarsen(&recorder->gauges[i], 1);
	recorder->axis.shift++;
}

/*
 * The newcomer inherits the weight, so that the next one does not push it out in turn. An event
 * with more than the mean weight of the tracks thus never loses its own.
 */
static uint32_t fold_lightest_event(struct profi_recorder *recorder)
{
	uint32_t lightest = 0;

	for (uint32_t i = 1; i < recorder->event_count; i++)
		if (recorder->event_weights[i] < recorder->event_weights[lightest])
			lightest = i;
	profi_track_merge(&recorder->nameless[PROFI_TRACK_EVENT], &recorder->events[lightest], 0);
	return lightest;
}

static uint32_t place_of_event(struct profi_recorder *recorder, const char *name)
{
	uint32_t at = 0;

	for (; at < recorder->event_count; at++)
		if (recorder->event_names[at] == name)
			return at;
	if (at < PROFI_MAX_SAMPLED_EVENTS)
		recorder->event_weights[recorder->event_count++] = 0;
	else
		at = fold_lightest_event(recorder);
	recorder->event_names[at] = name;
	clear_track(&recorder->events[at], PROFI_TRACK_EVENT);
	return at;
}

void profi_recorder_add(struct profi_recorder *recorder, const struct profi_sample *sample,
			uint64_t from_ns, uint64_t to_ns)
{
	struct profi_axis *axis = &recorder->axis;

	while ((to_ns - 1) >> axis->shift >= PROFI_MAX_BINS)
		coarsen(recorder);
	if (!recorder->samples++)
		axis->first_ns = from_ns;
	axis->last_ns = to_ns;
	for (uint32_t kind = 0; kind < PROFI_TRACK_GAUGE; kind++) {
		double value = sample->values[kind];

		if (!isnan(value) && (kind != PROFI_TRACK_EVENT || value > 0))
			profi_track_add(&recorder->nameless[kind], axis->shift, from_ns, to_ns,
					value);
	}
	for (uint32_t i = 0; i < sample->event_count; i++) {
		uint32_t at = place_of_event(recorder, sample->events[i].name);

		recorder->event_weights[at] += sample->events[i].value * (double)(to_ns - from_ns);
		profi_track_add(&recorder->events[at], axis->shift, from_ns, to_ns,
				sample->events[i].value);
	}
	for (uint32_t i = 0; i < sample->gauge_count; i++) {
		if (i == recorder->gauge_count) {
			recorder->gauge_names[recorder->gauge_count++] = sample->gauges[i].name;
			clear_track(&recorder->gauges[i], PROFI_TRACK_GAUGE);
		}
		profi_track_add(&recorder->gauges[i], axis->shift, from_ns, to_ns,
				sample->gauges[i].value);
	}
}

int profi_recorder_collect(const struct profi_recorder *recorder, const uint32_t run_id[3],
			   struct profi_profile *profile)
{
	struct profi_axis axis = recorder->axis;
	struct profi_series *series;
	int error = 0;

	/* So that a rank without samples does not move the beginning of the others. */
	if (!recorder->samples)
		axis.first_ns = UINT64_MAX;
	series = profi_profile_series(profile, run_id, &axis);
	if (!series)
		return -ENOMEM;
	series->samples += recorder->samples;
	for (uint32_t kind = 0; kind < PROFI_TRACK_GAUGE && !error; kind++)
		if (kind != PROFI_TRACK_EVENT || recorder->nameless[kind].peak > 0)
			error = profi_series_add_track(profile, series, NULL,
						       &recorder->nameless[kind], axis.shift);
	for (uint32_t i = 0; i < recorder->event_count && !error; i++)
		error = profi_series_add_track(profile, series, recorder->event_names[i],
					       &recorder->events[i], axis.shift);
	for (uint32_t i = 0; i < recorder->gauge_count && !error; i++)
		error = profi_series_add_track(profile, series, recorder->gauge_names[i],
					       &recorder->gauges[i], axis.shift);
	return error;
}
