/* SPDX-License-Identifier: MIT */
/* What a profile keeps of each rank, and of the course of the run: only that of what leads. */
#ifndef PROFI_BY_RANK_H
#define PROFI_BY_RANK_H

#include "profile/profile.h"

/* For one process's sealed rows: takes the time in which any thread was in MPI out of their work.
 */
void profi_profile_find_work(struct profi_profile *profile);

/* The last step for one process, after its metadata. In a job, it adds the spreads. */
int profi_profile_seal_part(struct profi_profile *profile, uint32_t rank, uint64_t job_ranks);

/* Keeps a merge's messages small. */
void profi_profile_trim(struct profi_profile *profile);

/* Once all ranks that can be had are merged: estimates the waiting, and trims for good. */
int profi_profile_settle(struct profi_profile *profile);

/* What MPI takes to begin and to end in a stage, which no efficiency counts. */
uint64_t profi_stage_init_ns(const struct profi_profile *profile, const char *stage);

#endif
