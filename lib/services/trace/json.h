/* SPDX-License-Identifier: MIT */
/* One rank's events in Trace Event format, handed on in pieces that each end with a whole event. */
#ifndef PROFI_TRACE_JSON_H
#define PROFI_TRACE_JSON_H

#include "base/sink.h"
#include "services/trace/timeline.h"

/* An error stays in the sink, and nothing is delivered after it. */
struct profi_trace_json {
	struct profi_sink sink;
	int (*deliver)(void *target, const void *data, size_t size);
	void *target;
	uint32_t rank;
	uint64_t next_track; /* for those that are not a thread's own */
	uint64_t room;       /* an event that needs more bytes is left out */
	uint64_t dropped;    /* slices */
};

/* Times are nanoseconds of the file's own time. */
struct profi_slice {
	int64_t start;
	int64_t end;
	const char *name;
	const char *category; /* NULL for a call */
	uint64_t objects[2 * PROFI_OBJECTS];
};

/* Of the text between its quotes. */
size_t profi_trace_text_size(const char *text);

void profi_trace_put_slice(struct profi_trace_json *json, uint64_t track,
			   const struct profi_slice *slice);
void profi_trace_put_counter(struct profi_trace_json *json, const char *name, const char *detail,
			     int64_t ns, double value);
void profi_trace_put_track(struct profi_trace_json *json, uint64_t track, const char *name);

/* A rank's first event and its last. They take no room, and the very first has no comma. */
void profi_trace_put_rank(struct profi_trace_json *json, bool is_first, int64_t offset_ns,
			  int64_t error_ns);
void profi_trace_put_drops(struct profi_trace_json *json, int64_t ns, uint64_t count);

void profi_trace_deliver(struct profi_trace_json *json);

#endif
