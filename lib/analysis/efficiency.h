/* SPDX-License-Identifier: MIT */
/* How much of the time ranks and threads had work, in the terms of the POP centre of excellence. */
#ifndef PROFI_EFFICIENCY_H
#define PROFI_EFFICIENCY_H

#include "analysis/order.h"

#define PROFI_ACCEPTABLE_EFFICIENCY 0.8

/* Each is from 0 to 1. The first is the product of the next three, and threads of the last two. */
struct profi_efficiency {
	bool is_known, has_ranks, has_threads;
	double parallel, load_balance, communication, threads;
	double thread_coverage, thread_balance;

	/* What they were found from. Work is time outside MPI. */
	double ranks, time_ns, mean_work_ns, most_work_ns;
};

struct profi_team_times {
	double time_ns, offered_ns, work_ns;
};

/* Regions' figures, less the time that they must have spent in MPI, which is no fault of threads.
 */
struct profi_team_times profi_team_times(const union profi_value *values, double outside_mpi_ns);

struct profi_efficiency profi_run_efficiency(const struct profi_order *order);
struct profi_efficiency profi_stage_efficiency(const struct profi_order *order,
					       const struct profi_stage_view *stage);

#endif
