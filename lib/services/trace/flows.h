/* SPDX-License-Identifier: MIT */
/* A flow leads from the start of the slice that sent a message to the end of the one that got it.
 */
#ifndef PROFI_TRACE_FLOWS_H
#define PROFI_TRACE_FLOWS_H

#include "services/trace/exporter.h"
#include "services/trace/part.h"

/* After the slice has been written. The ends of flows wait for the next. */
void profi_flows_add(struct profi_part *part, uint64_t track, const struct profi_slice *slice);

/* After all slices. */
void profi_flows_finish(struct profi_part *part);

#endif
