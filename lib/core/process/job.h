/* SPDX-License-Identifier: MIT */
/* This process as one rank of a parallel job. A module says which, and carries the bytes. */
#ifndef PROFI_JOB_H
#define PROFI_JOB_H

#include "core/state/module.h"

void profi_job_join(const struct profi_job *place);

/* Whether the module may communicate. It starts prof, to read the setting. */
int profi_job_may_merge(void);

/* Collective, on a disabled rank too. The first is the job's end, and rank 0 writes the outputs. */
void profi_job_finish(struct profi_link *link);
int profi_job_report(struct profi_link *link, const char *outputs);
int profi_job_query(struct profi_link *link, prof_stage_t stage, prof_event_t event,
		    struct prof_perf_info *info, size_t size);

/* At the start and after a fork: what the launcher's environment says. */
void profi_job_guess(void);
void profi_job_leave(void);

/* True in a job that has merged or is to merge, where a rank has no files of its own to write. */
bool profi_job_merges(void);

/* True on a rank that leaves its warnings to rank 0, so that each is given once. */
bool profi_job_is_quiet(void);

/* 0 if it is not known. */
uint32_t profi_job_ranks(void);

/* Whether paths need the rank in them, or the pid, to stay apart from those of other processes. */
bool profi_job_has_other_ranks(void);
bool profi_job_is_spawned(void);

/* At exit. After a merge it gives true, and the merged profile on rank 0 or else NULL. */
bool profi_job_exit(struct profi_profile **merged);

#endif
