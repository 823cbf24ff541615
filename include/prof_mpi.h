/* SPDX-License-Identifier: MIT */
/* Reports and queries over the ranks of a communicator, during the run. See prof_mpi_report(3). */
#ifndef PROF_MPI_H
#define PROF_MPI_H

#include <mpi.h>

#include "prof.h"

#ifdef PROF_DISABLE

PROF_IMPL_INLINE int prof_mpi_report(MPI_Comm comm, const char *outputs)
{
	(void)comm;
	return prof_report(outputs);
}

PROF_IMPL_INLINE int prof_mpi_get_perf_info(MPI_Comm comm, prof_stage_t stage, prof_event_t event,
					    struct prof_perf_info *info)
{
	(void)comm;
	return prof_get_perf_info(stage, event, info);
}

#else

#ifdef __cplusplus
extern "C" {
#endif

/* Both are collective. The communicator's rank 0 writes the report; every rank gets the answer. */
int prof_mpi_report(MPI_Comm comm, const char *outputs);

int prof_impl_mpi_get_perf_info(MPI_Comm comm, prof_stage_t stage, prof_event_t event,
				struct prof_perf_info *info, size_t size);

PROF_IMPL_INLINE int prof_mpi_get_perf_info(MPI_Comm comm, prof_stage_t stage, prof_event_t event,
					    struct prof_perf_info *info)
{
	return prof_impl_mpi_get_perf_info(comm, stage, event, info, sizeof *info);
}

#ifdef __cplusplus
}
#endif

#endif /* PROF_DISABLE */
#endif /* PROF_MPI_H */
