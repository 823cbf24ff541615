/* SPDX-License-Identifier: MIT */
#include "core/process/ending.h"

#include <unistd.h>

#include "base/guard.h"
#include "core/process/merge.h"
#include "core/process/reporting.h"
#include "core/state/problems.h"

void profi_exit(void)
{
	PROFI_GUARDED();

	/* Another pid is a child that missed the fork handlers: all this is its parent's. */
	if (!PROFI_LOAD(profi_registry.started) || !profi_registry.enabled ||
	    profi_registry.pid != getpid())
		return;
	if (profi_job.phase == PROFI_JOB_MERGED) {
		profi_job_warn_of_late_events();
		profi_write_merged_at_exit(profi_job.merged.runs.count ? &profi_job.merged : NULL);
	} else {
		profi_job_end_alone();
		profi_write_at_exit();
	}
}

void profi_abort_begins(const char *call)
{
	if (PROFI_LOAD(profi_registry.started) && profi_registry.enabled)
		profi_problem(PROFI_UNFINISHED, "", NULL, 0, "the program called %s", call);
	profi_exit();
}
