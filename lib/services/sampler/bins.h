/* SPDX-License-Identifier: MIT */
/* One process's series while it grows. Its size is fixed, and only collecting allocates. */
#ifndef PROFI_SAMPLER_BINS_H
#define PROFI_SAMPLER_BINS_H

#include "profile/series.h"

enum {
	PROFI_MAX_SAMPLED_EVENTS = 128,
	PROFI_MAX_GAUGES = 64,
};

/* Names are told apart by their addresses, and must last. */
struct profi_reading {
	const char *name;
	double value;
};

struct profi_sample {
	/* By kind, and NaN where unavailable. That of events counts threads in those not listed. */
	double values[PROFI_TRACK_GAUGE];
	uint32_t event_count;
	uint32_t gauge_count;
	struct profi_reading events[PROFI_MAX_SAMPLED_EVENTS];
	struct profi_reading gauges[PROFI_MAX_GAUGES]; /* each always at the same position */
};

struct profi_bins {
	struct profi_axis axis;
	uint64_t samples;
	uint32_t event_count;
	uint32_t gauge_count;
	const char *event_names[PROFI_MAX_SAMPLED_EVENTS];
	double event_weights[PROFI_MAX_SAMPLED_EVENTS];
	const char *gauge_names[PROFI_MAX_GAUGES];
	struct profi_track nameless[PROFI_TRACK_GAUGE]; /* by kind */
	struct profi_track events[PROFI_MAX_SAMPLED_EVENTS];
	struct profi_track gauges[PROFI_MAX_GAUGES];
};

/* Counts a thread by its innermost event, which is NULL if it is in none. */
void profi_sample_add_thread(struct profi_sample *sample, const char *event);

/* Makes it empty, with bins no wider than the period. */
void profi_bins_clear(struct profi_bins *bins, uint64_t period_ns);

/* The sample stands for the time between the two moments, which come after all earlier ones. */
void profi_bins_add(struct profi_bins *bins, const struct profi_sample *sample, uint64_t from_ns,
		    uint64_t to_ns);

int profi_bins_collect(const struct profi_bins *bins, const uint32_t run_id[3],
		       struct profi_profile *profile);

#endif
