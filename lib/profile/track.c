/* SPDX-License-Identifier: MIT */
#include "profile/track.h"

const char *profi_track_kind_key(enum profi_track_kind kind)
{
	static const char *const keys[PROFI_TRACK_KINDS] = {"concurrency",  "threads", "event",
							    "memory_bytes", "power_w", "thread_cap",
							    "gauge"};

	return keys[kind];
}

bool profi_track_mean(const struct profi_track *track, const struct profi_axis *axis,
		      uint32_t first, uint32_t end, double *mean)
{
	uint64_t span_ns = profi_axis_start_ns(axis, end) - profi_axis_start_ns(axis, first);
	bool counts_threads = track->kind < PROFI_TRACK_MEMORY;
	double sum = 0, ns = 0;

	for (uint32_t bin = first; bin < end; bin++) {
		sum += track->bins[bin].sum;
		ns += (double)track->bins[bin].ns;
	}
	/* Threads that no sample saw were not there; anything else was not measured. */
	if (!span_ns || (ns == 0 && !counts_threads) ||
	    (track->kind == PROFI_TRACK_GAUGE && track->name == PROFI_NONE))
		return false;
	/* More time than has passed is that of several ranks. */
	if (counts_threads || (track->kind == PROFI_TRACK_MEMORY && ns > (double)span_ns))
		ns = (double)span_ns;
	*mean = sum / ns;
	return true;
}

void profi_track_add(struct profi_track *track, uint32_t shift, uint64_t from_ns, uint64_t to_ns,
		     double value)
{
	if (value > track->peak)
		track->peak = value;
	while (from_ns < to_ns) {
		uint64_t bin = from_ns >> shift;
		uint64_t ns = profi_min((bin + 1) << shift, to_ns) - from_ns;

		track->bins[bin].sum += value * (double)ns;
		track->bins[bin].ns += ns;
		from_ns += ns;
	}
}

static void add_bin(struct profi_track *into, uint64_t bin, struct profi_bin part)
{
	into->bins[bin].sum += part.sum;
	into->bins[bin].ns += part.ns;
}

void profi_track_coarsen(struct profi_track *track, uint32_t steps)
{
	for (uint64_t bin = 1; steps && bin < PROFI_MAX_BINS; bin++) {
		add_bin(track, bin >> steps, track->bins[bin]);
		track->bins[bin] = (struct profi_bin){0};
	}
}

void profi_track_merge(struct profi_track *into, const struct profi_track *from, uint32_t steps)
{
	if (from->peak > into->peak)
		into->peak = from->peak;
	for (uint64_t bin = 0; bin < PROFI_MAX_BINS; bin++)
		add_bin(into, bin >> steps, from->bins[bin]);
}
