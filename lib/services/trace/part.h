/* SPDX-License-Identifier: MIT */
/* One rank's part of the file, which is handed on in pieces that each end with a whole entry. */
#ifndef PROFI_TRACE_PART_H
#define PROFI_TRACE_PART_H

#include "base/sink.h"
#include "base/write.h"
#include "profile/reduce.h"

/* An error stays in the sink, and nothing is handed on after it. */
struct profi_part {
	struct profi_sink sink;
	struct profi_link *to_rank_0; /* NULL for the first part, whose rank has the file */
	struct profi_descriptor file;
	uint32_t rank;
	uint64_t next_track;            /* for those that are not a thread's own */
	size_t kept;                    /* where in the sink the latest entry begins */
	uint64_t room;                  /* in bytes */
	uint64_t dropped;               /* slices */
	struct profi_arrival *arrivals; /* flows.c keeps them */
	size_t arrival_count;
};

/* Keeps the entry that the exporter has just put, or takes it back if there is no room for it. */
bool profi_part_keep(struct profi_part *part);

/* Both hand bytes on, and take no room: all that the sink holds, or those that are given. */
void profi_part_flush(struct profi_part *part);
void profi_part_write(struct profi_part *part, const void *data, size_t size);

#endif
