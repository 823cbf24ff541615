/* SPDX-License-Identifier: MIT */
/*
 * A format of the trace. It has a file of its own, and a row in the table of feature.c. Either it
 * writes each step as it happens, or records are kept and it writes them at the end, as tracks.
 */
#ifndef PROFI_TRACE_EXPORTER_H
#define PROFI_TRACE_EXPORTER_H

#include "base/process/resident.h"
#include "core/record/messages.h"
#include "core/state/job.h"
#include "profile/metrics.h"
#include "services/trace/timeline.h"

struct profi_part;

/* A begin, an end or a change of stage. The figures are 0 where it has none. */
struct profi_step {
	enum profi_step_kind {
		PROFI_STEP_BEGIN,
		PROFI_STEP_END,
		PROFI_STEP_STAGE,
	} kind;
	const char *name;
	uint64_t ns; /* since prof started */
	uint64_t objects[PROFI_OBJECTS];
	double flops;
	struct profi_memory memory;
};

/* Times are nanoseconds of the file's own time. */
struct profi_slice {
	int64_t start;
	int64_t end;
	const char *name;
	const char *category; /* NULL for a call */
	uint64_t objects[2 * PROFI_OBJECTS];
	struct profi_slice_message {
		struct profi_slice_message *next;
		struct profi_message message;
	} * messages;
};

struct profi_exporter {
	/* As things happen, on the log's thread. The other two are called with the lock. */
	void (*write_step)(const struct profi_log *log, const struct profi_step *step);
	uint64_t (*count_drops)(const char **reason);
	void (*after_fork)(void);

	/* Or at the end. What each thing costs of PROF_TRACE_MAX, besides its name, if it has one.
	 */
	struct {
		uint32_t call, stage, command, flush, object, amount, message, value, track;
		uint32_t rank;  /* the most that put_rank and put_drops write */
		uint32_t frame; /* held back from a rank's records: that, the opening and the
				   closing */
	} bytes;
	size_t (*name_bytes)(const char *name);
	const char *opening, *closing;
	/* Each appends to the part's sink. A part begins with put_rank, and may end with put_drops.
	 */
	void (*put_rank)(struct profi_part *part, int64_t offset_ns, int64_t error_ns);
	void (*put_track)(struct profi_part *part, uint64_t track, const char *name);
	void (*put_slice)(struct profi_part *part, uint64_t track, const struct profi_slice *slice);
	void (*put_flow)(struct profi_part *part, uint64_t track, int64_t ns, uint64_t id,
			 bool is_end);
	void (*put_value)(struct profi_part *part, const char *name, const char *detail, int64_t ns,
			  double value);
	void (*put_drops)(struct profi_part *part, int64_t ns, uint64_t count);
};

/* Fixed at the start. */
extern struct profi_trace_settings {
	const struct profi_exporter *exporter; /* NULL if there is no trace */
	const char *item;
	const struct profi_name *folder; /* the working directory then */
	uint64_t start_ns;               /* on CLOCK_MONOTONIC */
	uint64_t max_bytes;
	bool keeps_records; /* for an exporter that writes at the end */
	bool has_memory;
	bool has_series;
} profi_trace PROF_IMPL_HIDDEN;

/* The bytes that this process may fill: the ranks of a job share the cap equally. */
static inline uint64_t profi_trace_share(void)
{
	return profi_trace.max_bytes / profi_max(PROFI_LOAD(profi_job.ranks), 1);
}

#endif
