/* SPDX-License-Identifier: MIT */
/* One quantity over time. Nothing here allocates, so the sampler's thread may call it all. */
#ifndef PROFI_PROFILE_TRACK_H
#define PROFI_PROFILE_TRACK_H

#include <stdbool.h>

#include "base/numbers.h"
#include "base/table.h"

enum {
	PROFI_MAX_BINS = 512,
	PROFI_MAX_SHIFT = 54,
	PROFI_MAX_NAMED_TRACKS = 256, /* of each kind */
};

/* Ranks add in the first four. The others are means over ranks, which may share a node. */
enum profi_track_kind {
	PROFI_TRACK_CONCURRENCY, /* threads inside any event */
	PROFI_TRACK_THREADS,     /* inside an event or not */
	PROFI_TRACK_EVENT,       /* threads whose innermost event has the track's name */
	PROFI_TRACK_MEMORY,      /* resident bytes */
	PROFI_TRACK_POWER,       /* watts */
	PROFI_TRACK_THREAD_CAP,
	PROFI_TRACK_GAUGE,
	PROFI_TRACK_KINDS,
};

/* Times count from where elapsed time does: the start of the process's run, or its last reset. */
struct profi_axis {
	uint32_t shift; /* a bin is 2^shift ns wide, and the first begins at 0 */
	uint64_t first_ns;
	uint64_t last_ns;
};

struct profi_bin {
	double sum;  /* of each value times the nanoseconds for which it stood */
	uint64_t ns; /* the sum of those nanoseconds */
};

struct profi_track {
	uint32_t kind;
	uint32_t name; /* of an event or a gauge; PROFI_NONE for those with no track of their own */
	uint32_t unused;
	double peak; /* in one sample of one process; -INFINITY while there is none */
	struct profi_bin bins[PROFI_MAX_BINS];
};

struct profi_series {
	uint32_t run_id[3];
	struct profi_axis axis;
	uint64_t samples;
	struct profi_table tracks; /* struct profi_track */
};

static inline bool profi_track_kind_has_names(uint32_t kind)
{
	return kind == PROFI_TRACK_EVENT || kind == PROFI_TRACK_GAUGE;
}

/* As JSON names it: "concurrency", "memory_bytes". */
const char *profi_track_kind_key(enum profi_track_kind kind);

/* At most PROFI_MAX_BINS. */
static inline uint32_t profi_axis_bins(const struct profi_axis *axis)
{
	return axis->last_ns ? (uint32_t)((axis->last_ns - 1) >> axis->shift) + 1 : 0;
}

/* Within first_ns and last_ns. A bin ends where the next one starts. */
static inline uint64_t profi_axis_start_ns(const struct profi_axis *axis, uint32_t bin)
{
	return profi_min(profi_max((uint64_t)bin << axis->shift, axis->first_ns), axis->last_ns);
}

/* Over the bins from first up to end. False where the value is unavailable. */
bool profi_track_mean(const struct profi_track *track, const struct profi_axis *axis,
		      uint32_t first, uint32_t end, double *mean);

/* Notes a value that stood from one moment to another, both of which the bins must reach. */
void profi_track_add(struct profi_track *track, uint32_t shift, uint64_t from_ns, uint64_t to_ns,
		     double value);

/* Joins the bins in pairs, this many times. */
void profi_track_coarsen(struct profi_track *track, uint32_t steps);

/* The bins of into are 2^steps times as wide as those of from. */
void profi_track_merge(struct profi_track *into, const struct profi_track *from, uint32_t steps);

#endif
