/* SPDX-License-Identifier: MIT */
/*
 * Where one thread's samples come from: a perf event, or else a timer on its processor time. Either
 * way they wait in a ring, with the moment at which each was taken.
 */
#ifndef PROFI_HOTSPOTS_SOURCE_H
#define PROFI_HOTSPOTS_SOURCE_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "core/log/usual_stop.h"

/* It is ignored by default, so one that outlives its handler does nothing. */
#define PROFI_SAMPLE_SIGNAL SIGURG

enum {
	PROFI_TIMER_SAMPLES = 32
};

struct profi_code_sample {
	uintptr_t address;
	uint64_t moment_ns; /* on CLOCK_MONOTONIC */
	uint64_t ns;        /* the processor time that it stands for */
};

/* All zero is closed. */
struct profi_source {
	struct prof_impl_samples unread;
	pid_t thread_id;
	uint64_t period_ns;
	uint64_t accounted_ns; /* the thread's user time at the opening, and all taken since */

	/* A perf event has one too, which fires only if nothing else empties the ring in time. */
	bool has_timer;
	int timer;

	struct profi_perf_page *page; /* NULL without a perf event */
	size_t ring_bytes;
	uint64_t read_when_armed;

	uint64_t timer_written;
	struct profi_code_sample timer_samples[PROFI_TIMER_SAMPLES];
};

/* Once, before the first is opened. False if to ask for a perf event would end the process. */
bool profi_sources_prepare(void);

/* Each is for a source whose thread and period are set. 0 or a negative errno value. */
int profi_source_open_event(struct profi_source *source);
int profi_source_open_timer(struct profi_source *source);

void profi_source_stop_timer(struct profi_source *source);
void profi_source_close(struct profi_source *source);

/* In the handler of the timer's signal. True if it is time to empty the ring. */
bool profi_source_note_signal(struct profi_source *source, const siginfo_t *info,
			      const void *context);

/* Empties the ring. Time that had no room in it comes last, as a sample with no address. */
void profi_source_read(struct profi_source *source,
		       void (*take)(const struct profi_code_sample *sample, void *arg), void *arg);

/* The user time that no sample stands for yet. */
uint64_t profi_source_unaccounted_ns(const struct profi_source *source);

#endif
