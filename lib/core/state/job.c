/* SPDX-License-Identifier: MIT */
#include "core/state/job.h"

#include "base/process/launcher.h"
#include "base/values.h"
#include "core/state/registry.h"

struct profi_job profi_job;

void profi_job_guess(void)
{
	if (profi_job.phase < PROFI_JOB_JOINED) {
		PROF_IMPL_STORE(profi_registry.rank, profi_launcher_rank());
		PROF_IMPL_STORE(profi_job.ranks, profi_launcher_ranks());
	}
}

void profi_job_leave(void)
{
	profi_profile_free(&profi_job.merged);
	profi_job.phase = PROFI_JOB_ALONE;
}

/* The module's setting may have values beside 0 and 1. */
static bool wants_merge(void)
{
	return !PROFI_LOAD(profi_job.is_apart) &&
	       profi_truth_of(profi_setting_text(PROFI_LOAD(profi_job.merge_setting))) != 0;
}

bool profi_job_merges(void)
{
	enum profi_job_phase phase = PROFI_LOAD(profi_job.phase);
	bool will_join = phase == PROFI_JOB_EXPECTED && profi_job_has_other_ranks();

	return phase == PROFI_JOB_MERGED ||
	       ((phase == PROFI_JOB_JOINED || will_join) && wants_merge());
}

bool profi_job_is_quiet(void)
{
	enum profi_job_phase phase = PROFI_LOAD(profi_job.phase);

	return (phase == PROFI_JOB_EXPECTED || phase == PROFI_JOB_JOINED) &&
	       PROFI_LOAD(profi_registry.rank) != 0 && wants_merge();
}

bool profi_job_has_other_ranks(void)
{
	return PROFI_LOAD(profi_job.ranks) > 1 || PROFI_LOAD(profi_registry.rank) != 0;
}
