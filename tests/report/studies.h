/* SPDX-License-Identifier: MIT */
/* Runs at several sizes, with known figures. */
#ifndef TESTS_REPORT_STUDIES_H
#define TESTS_REPORT_STUDIES_H

#include "report/jobs.h"

/* Of the job that is being built. */
static double job_ranks;

/* Gives the run an id of its own, and writes it to a file in the folder runs. */
static inline void save_run(struct profi_profile *run)
{
	static uint32_t id;

	((struct profi_run *)run->runs.items)->id[0] = ++id;
	if (!file_exists("runs"))
		assert_quiet(run_shell("mkdir runs"));
	assert_int_equal(profi_report_to_path(run, format("runs/%u.json", id)), 0);
}

/* A parent has no time of its own. */
static inline struct profi_profile *job_at(program run, uint32_t ranks)
{
	struct profi_profile *job;

	job_ranks = ranks;
	job = job_of(run, ranks, STEPS);
	PROFI_EACH_ITEM (const struct profi_path, path, job->paths) {
		struct profi_path *parent = job->paths.items;

		if (path->parent == ROOT)
			continue;
		parent += path->parent;
		parent->values[PROFI_SELF].count = 0;
		values_of(job, PROFI_ROW_EVENT, profi_text(job, parent->stage),
			  profi_text(job, parent->name))[PROFI_SELF]
			.count = 0;
	}
	return job;
}

static inline void save_sizes(program run, uint32_t least_ranks, uint32_t most_ranks)
{
	for (uint32_t ranks = least_ranks; ranks <= most_ranks; ranks *= 2)
		save_run(job_at(run, ranks));
}

/* A step takes 40 ms of shared work, and 10 ms on rank 0 alone. One rank calls no MPI. */
static inline void amdahl(uint32_t rank, int step)
{
	(void)step;
	CALL("shared", 40 / job_ranks);
	if (rank == 0)
		CALL("alone", 10, .parent = "output");
	if (job_ranks > 1)
		meet(rank ? 0 : 10, 10);
}

#endif
