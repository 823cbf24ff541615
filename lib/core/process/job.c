/* SPDX-License-Identifier: MIT */
#include "core/process/job.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/guard.h"
#include "base/launcher.h"
#include "base/streams.h"
#include "core/process/life.h"
#include "core/process/outputs.h"
#include "core/record/device.h"
#include "core/record/record.h"
#include "core/snapshot/query.h"
#include "core/snapshot/snapshot.h"
#include "core/state/problems.h"
#include "core/state/services.h"
#include "core/state/settings.h"

enum phase {
	ALONE,
	EXPECTED, /* a module is there to join a job */
	JOINED,
	MERGED,
};

static struct {
	enum phase phase;
	uint32_t ranks;
	bool is_spawned, has_session;
	uint64_t starts_at_merge;
	struct profi_profile merged; /* on rank 0, for the streams at exit */
} job;

void profi_job_guess(void)
{
	if (job.phase < JOINED) {
		PROF_IMPL_STORE(profi_registry.rank, profi_launcher_rank());
		PROF_IMPL_STORE(job.ranks, profi_launcher_ranks());
	}
}

void profi_job_leave(void)
{
	profi_profile_free(&job.merged);
	job.phase = ALONE;
	job.has_session = false;
}

void profi_job_join(const struct profi_job *place)
{
	PROFI_GUARDED();

	profi_lock();
	if (place->ranks) {
		PROF_IMPL_STORE(profi_registry.rank, place->rank);
		PROF_IMPL_STORE(job.ranks, place->ranks);
		PROF_IMPL_STORE(job.is_spawned, place->is_spawned);
		profi_mark_origin();
	}
	job.has_session = job.has_session || place->has_session;
	if (job.phase < JOINED)
		PROF_IMPL_STORE(job.phase, place->ranks ? JOINED : EXPECTED);
	profi_unlock();
}

int profi_job_may_merge(void)
{
	PROFI_GUARDED();

	profi_ensure_started();
	return profi_setting_is_on(PROFI_SET_MPI_MERGE);
}

bool profi_job_merges(void)
{
	enum phase phase = PROFI_LOAD(job.phase);
	bool will_join = phase == EXPECTED && profi_job_has_other_ranks();

	return phase == MERGED ||
	       ((phase == JOINED || will_join) && profi_setting_is_on(PROFI_SET_MPI_MERGE));
}

bool profi_job_is_quiet(void)
{
	enum phase phase = PROFI_LOAD(job.phase);

	return (phase == EXPECTED || phase == JOINED) && PROFI_LOAD(profi_registry.rank) != 0 &&
	       profi_setting_is_on(PROFI_SET_MPI_MERGE);
}

uint32_t profi_job_ranks(void)
{
	return PROFI_LOAD(job.ranks);
}

bool profi_job_has_other_ranks(void)
{
	return PROFI_LOAD(job.ranks) > 1 || PROFI_LOAD(profi_registry.rank) != 0;
}

bool profi_job_is_spawned(void)
{
	return PROFI_LOAD(job.is_spawned);
}

/* Open calls count, so that to stop one after the merge changes nothing. */
static uint64_t starts_in(const struct profi_profile *profile)
{
	const struct profi_row *rows = profile->rows.items;
	uint64_t starts = 0;

	for (uint32_t i = 0; i < profile->rows.count; i++)
		if (rows[i].kind == PROFI_ROW_EVENT)
			starts += rows[i].values[PROFI_CALLS].count;
	return starts;
}

/* This rank's part. One that has nothing to give still counts as a rank, and says why. */
static int contribute(struct profi_profile *profile)
{
	int error = profi_ensure_started();
	struct profi_run *run;
	char message[128];

	if (!error)
		error = profi_snapshot(PROFI_SNAPSHOT_WHOLE, profile);
	if (!error)
		return 0;
	run = profi_profile_run(profile, profi_registry.run_id);
	if (run)
		run->ranks = 1;
	(void)snprintf(message, sizeof message, "rank %" PRIu32 " gave no figures: %s",
		       profi_registry.rank,
		       error == -ENOTSUP ? "prof is disabled there" : strerror(-error));
	profi_profile_add_problem(profile, profi_problem_key(PROFI_RANK_MISSING), "", message, 1);
	return error;
}

void profi_job_finish(struct profi_link *link)
{
	PROFI_GUARDED();
	struct profi_profile profile = {0};

	profi_drain(true);
	profi_lock();
	for (const struct profi_log *log = profi_registry.logs; log; log = log->next)
		profi_report_left_open(log, "MPI", true);
	profi_unlock();
	contribute(&profile);
	PROFI_TELL_SERVICES(conclude, (&profile, link))
	job.starts_at_merge = starts_in(&profile);
	profi_profile_reduce(&profile, link);
	PROF_IMPL_STORE(job.phase, MERGED);
	if (link->rank != 0 || !profi_registry.enabled) {
		profi_profile_free(&profile);
		return;
	}
	profi_problems_warn_of_others(&profile);
	job.merged = profile;
	profi_write_merged_files(&job.merged);
}

int profi_job_report(struct profi_link *link, const char *outputs)
{
	PROFI_GUARDED();
	struct profi_profile profile = {0};
	int error = contribute(&profile);
	int32_t written = error;

	profi_profile_reduce(&profile, link);
	/* A path that the caller gave is the group's own; the setting's belong to rank 0. */
	if (link->rank == 0 && profi_registry.enabled)
		written =
			profi_write_report(&profile, outputs, outputs || profi_registry.rank == 0);
	profi_profile_free(&profile);
	if (link->broadcast(link, &written, sizeof written))
		return -EIO;
	return error ? error : written;
}

static int add_answer(struct profi_profile *profile, prof_stage_t stage, prof_event_t event)
{
	struct profi_row answer, *row = NULL;
	int error = profi_ask_event(stage, event, &answer);

	if (!error)
		row = profi_profile_row(profile, PROFI_ROW_EVENT, "", "");
	if (!error)
		error = row ? profi_row_merge(row, &answer) : -ENOMEM;
	profi_row_free(&answer);
	return error;
}

int profi_job_query(struct profi_link *link, prof_stage_t stage, prof_event_t event,
		    struct prof_perf_info *info, size_t size)
{
	PROFI_GUARDED();
	struct profi_profile profile = {0};
	const struct profi_row none = {0}, *row;
	int error = add_answer(&profile, stage, event);
	/* Of one size in every version, since all ranks must agree on it. */
	struct {
		int64_t error;
		union {
			struct prof_perf_info info;
			char room[2048];
		};
	} reply = {0};

	profi_profile_reduce(&profile, link);
	row = profi_profile_find_row(&profile, PROFI_ROW_EVENT, "", "");
	profi_row_to_info(row ? row : &none, &reply.info, sizeof reply.info);
	reply.error = profile.problems.count ? -EIO : 0;
	profi_profile_free(&profile);
	if (link->broadcast(link, &reply, sizeof reply))
		reply.error = -EIO;
	if (!error)
		error = info ? (int)reply.error : -EINVAL;
	if (info)
		memset(info, 0, size);
	if (info && !error)
		memcpy(info, reply.room, size < sizeof reply.room ? size : sizeof reply.room);
	return error;
}

/* The one question that may be put to MPI at any time, even after it has ended. */
static bool mpi_ran(void)
{
	void *symbol = dlsym(RTLD_DEFAULT, "PMPI_Initialized");
	int (*initialized)(int *flag);
	int flag = 0;

	memcpy(&initialized, &symbol, sizeof symbol);
	if (!symbol)
		dlerror();
	return symbol && initialized(&flag) == 0 && flag;
}

static void report_unseen_job(void)
{
	if (job.phase >= JOINED || profi_registry.forked || !(job.has_session || mpi_ran()))
		return;
	/* Every rank has the same to say. */
	PROF_IMPL_STORE(job.phase, EXPECTED);
	if (job.has_session)
		profi_problem(PROFI_UNCOUNTED, "MPI_Session_init", NULL, 0,
			      "the program did not call MPI_Init, so ranks are not merged and the "
			      "peers of messages are not known");
	else
		profi_problem(PROFI_UNCOUNTED, "MPI", NULL, 0,
			      "prof saw none of the program's MPI calls, so messages are not "
			      "counted and ranks are not merged; link with -Wl,-u,MPI_Init -lprof "
			      "before the MPI library, or preload prof's MPI module");
}

/* Nothing more is left to rank 0. */
static void end_alone(void)
{
	bool was_to_merge = job.phase == JOINED && profi_job_merges() && job.ranks > 1;

	profi_problems_warn_of_withheld();
	report_unseen_job();
	PROF_IMPL_STORE(job.phase, ALONE);
	if (was_to_merge)
		profi_problem(PROFI_UNCOUNTED, "MPI_Finalize", NULL, 0,
			      "rank %" PRIu32 " ended without the merge that takes place there, so "
			      "its report leaves out the other ranks",
			      profi_registry.rank);
}

static void report_late_events(void)
{
	struct profi_profile profile = {0};

	if (profi_snapshot(PROFI_SNAPSHOT_WHOLE, &profile) == 0 && starts_in(&profile) &&
	    starts_in(&profile) != job.starts_at_merge)
		profi_warn("rank %" PRIu32
			   " started events after MPI_Finalize; they are left out of "
			   "the report",
			   profi_registry.rank);
	profi_profile_free(&profile);
}

bool profi_job_exit(struct profi_profile **merged)
{
	*merged = job.merged.runs.count ? &job.merged : NULL;
	if (job.phase == MERGED)
		report_late_events();
	else
		end_alone();
	return job.phase == MERGED;
}
