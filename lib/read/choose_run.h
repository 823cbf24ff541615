/* SPDX-License-Identifier: MIT */
/* Telling apart the runs that share a live folder. */
#ifndef PROFI_CHOOSE_RUN_H
#define PROFI_CHOOSE_RUN_H

#include "read/live/reader.h"
#include "read/source.h"

struct profi_live_processes {
	struct profi_live_process *items;
	size_t count;
};

/* Frees all but the chosen run's processes, and sorts those. False if no one run is chosen. */
bool profi_choose_run(struct profi_live_processes *processes, const struct profi_source *source);

/* As the JSON profile has it. */
struct profi_phrase profi_live_run_id(const struct profi_live_process *process);

#endif
