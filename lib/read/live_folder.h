/* SPDX-License-Identifier: MIT */
/* One run out of a folder of live files. */
#ifndef PROFI_LIVE_FOLDER_H
#define PROFI_LIVE_FOLDER_H

#include "read/choose_run.h"
#include "read/ranges.h"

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

#endif
