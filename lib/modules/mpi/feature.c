/* SPDX-License-Identifier: MIT */
/* The setting for merging, and telling of a job that the wrappers did not see. */
#include "core/state/feature.h"

#include <string.h>

#include "base/elf/imports.h"
#include "base/values.h"
#include "core/outputs/releases.h"
#include "core/process/merge.h"
#include "core/state/lookup.h"
#include "core/state/problems.h"
#include "modules/mpi/job.h"

static const char *check_merge(const char *value)
{
	return profi_truth_of(value) < 0 && strcmp(value, PROFI_MPI_MERGE_ALL) != 0
		       ? "is not 1, 0 or " PROFI_MPI_MERGE_ALL
		       : NULL;
}

static struct profi_setting merge =
	PROFI_SETTING(PROFI_MPI_MERGE_SETTING, "PROF_MPI_MERGE", "1", check_merge,
		      "0 gives each rank its own output; all says that every rank has prof");

/* The one question that may be put to MPI at any time, even after it has ended. */
static bool mpi_ran(void)
{
	int (*initialized)(int *flag) = (int (*)(int *))profi_first_function("PMPI_Initialized");
	int flag = 0;

	return initialized && initialized(&flag) == 0 && flag;
}

static void report_unseen_job(void)
{
	bool has_session;

	/* An older release may have had the calls, and the advice to rebuild has been given. */
	if (profi_job.phase >= PROFI_JOB_JOINED || profi_registry.forked ||
	    profi_has_older_release())
		return;
	has_session = profi_claim(PROFI_MPI_SESSION, NULL) != NULL;
	if (!has_session && !mpi_ran())
		return;
	/* Every rank has the same to say, so they leave it to rank 0. */
	profi_job_join(PROFI_MPI_PLACE());
	if (has_session)
		profi_problem(PROFI_UNCOUNTED, "MPI_Session_init", NULL, 0,
			      "the program did not call MPI_Init, so ranks are not merged and the "
			      "peers of messages are not known");
	else
		profi_problem(PROFI_UNCOUNTED, "MPI", NULL, 0,
			      "prof saw none of the program's MPI calls, so messages are not "
			      "counted and ranks are not merged; link with -Wl,-u,MPI_Init -lprof "
			      "before the MPI library, or start the program by prof run");
}

static const struct profi_observer observer = {.exit_unmerged = report_unseen_job};

const struct profi_feature profi_mpi_feature = {
	.settings = PROFI_SETTINGS(&merge),
	.observer = &observer,
};
