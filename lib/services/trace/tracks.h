/* SPDX-License-Identifier: MIT */
/* Turning records, read backwards, and the sampler's series into tracks for the exporter. */
#ifndef PROFI_TRACE_TRACKS_H
#define PROFI_TRACE_TRACKS_H

#include "services/trace/part.h"
#include "services/trace/snapshot.h"

void profi_trace_put_tracks(struct profi_part *part, const struct profi_trace_snapshot *trace);

#endif
