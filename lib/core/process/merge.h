/* SPDX-License-Identifier: MIT */
/* Merging the profiles of a job's ranks. A module says when, and carries the bytes. */
#ifndef PROFI_MERGE_H
#define PROFI_MERGE_H

#include "core/state/job.h"
#include "profile/reduce.h"

void profi_job_join(const struct profi_job_place *place);

/*
 * Collective, on a disabled rank too. The link's rank 0 writes the outputs. The first is the job's
 * end, and names the ranks that the link lacks.
 */
void profi_job_finish(struct profi_link *link);
int profi_job_report(struct profi_link *link, const char *outputs);
int profi_job_query(struct profi_link *link, prof_stage_t stage, prof_event_t event,
		    struct prof_perf_info *info, size_t size);

/* At exit: the first if there has been no merge, so that nothing more is left to rank 0. */
void profi_job_end_alone(void);
void profi_job_warn_of_late_events(void);

#endif
