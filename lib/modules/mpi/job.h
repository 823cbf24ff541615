/* SPDX-License-Identifier: MIT */
/* What the wrappers and the feature both say of the job. It needs no MPI. */
#ifndef PROFI_MPI_JOB_H
#define PROFI_MPI_JOB_H

#include "core/state/job.h"

#define PROFI_MPI_MERGE_SETTING "mpi-merge"
#define PROFI_MPI_MERGE_VARIABLE "PROF_MPI_MERGE"

/* Its value beside 0 and 1: the user's word that every rank has prof, and this same value. */
#define PROFI_MPI_MERGE_ALL "all"

/* A role that the wrappers claim once the program has begun a session. */
#define PROFI_MPI_SESSION "MPI session"

/* With no rank, it says only that there may be a job to join. */
#define PROFI_MPI_PLACE(...)                                                 \
	(&(struct profi_job_place){.runtime = "MPI",                         \
				   .end_call = "MPI_Finalize",               \
				   .merge_setting = PROFI_MPI_MERGE_SETTING, \
				   __VA_ARGS__})

#endif
