/* SPDX-License-Identifier: MIT */
/* One run out of a folder of live files. */
#ifndef PROFI_LIVE_FOLDER_H
#define PROFI_LIVE_FOLDER_H

#include "profile/ranges.h"
#include "read/live/reader.h"
#include "read/source.h"

struct profi_live_processes {
	struct profi_live_process *items;
	size_t count;
};

struct profi_live_job {
	struct profi_profile profile;          /* of all the processes */
	struct profi_live_processes processes; /* by rank; within one, the latest first */
	struct profi_ranges missing_ranks;
	size_t unreadable_files;
};

/* Says why if it fails, and then leaves nothing to free. */
bool profi_live_job_read(struct profi_live_job *job, const struct profi_source *source);
void profi_live_job_free(struct profi_live_job *job);

/* Whether the job has, or should have, more than one rank. */
bool profi_live_job_has_ranks(const struct profi_live_job *job);

/* choose_run.c. Frees all but the chosen run's processes, and sorts those. False if no one run is
 * chosen. */
bool profi_choose_run(struct profi_live_processes *processes, const struct profi_source *source);

/* As the JSON profile has it. */
struct profi_phrase profi_live_run_id(const struct profi_live_process *process);

#endif
