/* SPDX-License-Identifier: MIT */
#include "core/process/merge.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/phrase.h"
#include "base/process/streams.h"
#include "base/sanitizers.h"
#include "core/process/life.h"
#include "core/process/reporting.h"
#include "core/record/misuse.h"
#include "core/record/stop.h"
#include "core/record/switches.h"
#include "core/record/sync.h"
#include "core/record/tree.h"
#include "core/snapshot/query.h"
#include "core/snapshot/snapshot.h"
#include "core/state/lookup.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

enum {
	LONGEST_LIST = 100
};

void profi_job_join(const struct profi_job_place *place)
{
	PROFI_GUARDED();

	profi_lock();
	if (place->ranks) {
		PROF_IMPL_STORE(profi_registry.rank, place->rank);
		PROF_IMPL_STORE(profi_job.ranks, place->ranks);
		PROF_IMPL_STORE(profi_job.is_spawned, place->is_spawned);
		PROF_IMPL_STORE(profi_job.is_apart, place->is_apart);
		if (!place->keeps_origin)
			profi_mark_origin();
	}
	profi_job.runtime = place->runtime;
	profi_job.end_call = place->end_call;
	PROF_IMPL_STORE(profi_job.merge_setting, profi_setting_find(place->merge_setting));
	if (profi_job.phase < PROFI_JOB_JOINED)
		PROF_IMPL_STORE(profi_job.phase,
				place->ranks ? PROFI_JOB_JOINED : PROFI_JOB_EXPECTED);
	profi_unlock();
}

/* Open calls count, so that to stop one after the merge changes nothing. */
static uint64_t starts_in(const struct profi_profile *profile)
{
	uint64_t starts = 0;

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		if (row->kind == PROFI_ROW_EVENT)
			starts += row->values[PROFI_CALLS].count;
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
	if (!error) {
		profi_annotate(profile);
		return 0;
	}
	run = profi_profile_run(profile, profi_registry.run_id);
	if (run)
		run->ranks = 1;
	(void)snprintf(message, sizeof message, "rank %" PRIu32 " gave no figures: %s",
		       profi_registry.rank,
		       error == -ENOTSUP ? "prof is disabled there" : strerror(-error));
	profi_profile_add_problem(profile, PROFI_RANK_MISSING, "", message, 1);
	return error;
}

/* Such as "0-2,5". A long list is cut short. */
static struct profi_phrase ranks_outside(struct profi_link *link)
{
	struct profi_phrase list = {""};
	uint32_t first = 0;

	for (uint64_t i = 0; i <= link->ranks; i++) {
		uint32_t end = i < link->ranks ? profi_link_job_rank(link, i) : profi_job.ranks;

		if (end > first && strlen(list.text) > LONGEST_LIST)
			return profi_phrase_of("%s,...", list.text);
		if (end > first)
			list = profi_phrase_of("%s%s%" PRIu32, list.text, *list.text ? "," : "",
					       first);
		if (end > first + 1)
			list = profi_phrase_of("%s-%" PRIu32, list.text, end - 1);
		first = end + 1;
	}
	return list;
}

static void note_ranks_outside(struct profi_profile *profile, struct profi_link *link)
{
	uint32_t count = profi_job.ranks - link->ranks;
	const struct profi_phrase message = profi_phrase_of(
		"rank%s %s of %" PRIu32 " took no part in the merge, as prof is not there or is "
		"turned off",
		count > 1 ? "s" : "", ranks_outside(link).text, profi_job.ranks);

	profi_profile_add_problem(profile, PROFI_RANK_MISSING, profi_job.end_call, message.text,
				  count);
}

/* It is an open call for as long as it lasts, so that a hang shows there, and leaves no trace. */
static bool wait_for_others(struct profi_link *link)
{
	struct profi_log *log = profi_own_log();
	struct profi_name *event =
		log ? profi_register(&profi_registry.events, profi_job.end_call, NULL, 0) : NULL;
	struct profi_node *node = NULL;
	bool is_in;

	if (event && profi_set_class(event->id, profi_job.runtime) == 0) {
		profi_log_sync(log);
		node = profi_tree_place(log, event);
	}
	if (!node || node->head.start_ticks || node->head.below != log->head.top)
		return link->gather(link);
	prof_impl_push(&log->head, &node->head, profi_now());
	is_in = link->gather(link);
	PROF_IMPL_STORE(log->head.top, node->head.below);
	PROF_IMPL_STORE(node->head.start_ticks, 0);
	return is_in;
}

void profi_job_finish(struct profi_link *link)
{
	PROFI_GUARDED();
	struct profi_profile profile = {0};

	if (profi_own_log() && profi_own_log()->orphans)
		profi_stop_orphans(profi_own_log());
	profi_drain(true);
	profi_lock();
	for (const struct profi_log *log = profi_registry.logs; log; log = log->next)
		profi_report_left_open(log, profi_job.runtime, true);
	profi_unlock();
	/* First, since the wait for the other ranks is no part of the run. */
	contribute(&profile);
	if (!wait_for_others(link)) {
		profi_profile_free(&profile);
		return;
	}
	PROFI_TELL(conclude, (&profile, link));
	profi_job.starts_at_merge = starts_in(&profile);
	profi_profile_reduce(&profile, link);
	PROF_IMPL_STORE(profi_job.phase, PROFI_JOB_MERGED);
	if (link->rank != 0 || !profi_registry.enabled) {
		profi_profile_free(&profile);
		return;
	}
	if (link->ranks < profi_job.ranks)
		note_ranks_outside(&profile, link);
	profi_problems_warn_of_withheld();
	profi_problems_warn_of_others(&profile);
	profi_job.merged = profile;
	profi_write_merged_files(&profi_job.merged);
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
	struct profi_row answer = {0}, *row = NULL;
	int error = profi_ensure_started();

	if (!error)
		error = profi_query(PROFI_ASK_EVENT, stage, event, &answer);
	if (!error)
		row = profi_profile_row(profile, PROFI_ROW_EVENT, "", "");
	if (!error)
		error = row ? profi_row_merge(row, &answer) : -ENOMEM;
	profi_row_free(&answer);
	return error;
}

/* On rank 0, the share of the event's time in MPI that is waiting, or NaN. It takes whole trees. */
static double share_of_waiting(struct profi_link *link, prof_stage_t stage, prof_event_t event)
{
	const struct profi_name *name = profi_names_at(&profi_registry.events, event);
	const char *stage_text = NULL;
	struct profi_profile profile = {0};
	double mpi_ns = 0, wait_ns = 0;

	if (profi_ensure_started() == 0) {
		stage_text = profi_query_stage_name(stage);
		profi_snapshot_as_is(PROFI_SNAPSHOT_WHOLE, &profile);
	}
	/* Or the stages of different executables would get new names. */
	profi_programs_free(&profile.programs);
	profi_profile_reduce(&profile, link);
	PROFI_EACH_ITEM (const struct profi_row, row, profile.rows) {
		if (!name || row->kind != PROFI_ROW_EVENT || row->flags & PROFI_LACKS_WAIT ||
		    strcmp(profi_text(&profile, row->name), name->text) != 0 ||
		    (stage_text && strcmp(profi_text(&profile, row->stage), stage_text) != 0))
			continue;
		mpi_ns += (double)row->values[PROFI_MPI_TIME].count;
		wait_ns += (double)row->values[PROFI_MPI_WAIT].count;
	}
	profi_profile_free(&profile);
	return mpi_ns > 0 ? wait_ns / mpi_ns : (double)NAN;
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
	if (!reply.error && reply.info.mpi_time_s > 0) {
		reply.info.mpi_wait_s =
			reply.info.mpi_time_s * share_of_waiting(link, stage, event);
		if (link->broadcast(link, &reply.info.mpi_wait_s, sizeof reply.info.mpi_wait_s))
			reply.error = -EIO;
	}
	if (!error)
		error = info ? (int)reply.error : -EINVAL;
	if (!info)
		return error;
	memset(info, 0, size);
	if (!error)
		memcpy(info, reply.room, size < sizeof reply.room ? size : sizeof reply.room);
	profi_mark_written(info, size);
	return error;
}

void profi_job_end_alone(void)
{
	bool was_to_merge =
		profi_job.phase == PROFI_JOB_JOINED && profi_job_merges() && profi_job.ranks > 1;

	profi_problems_warn_of_withheld();
	PROFI_TELL(exit_unmerged, ());
	PROF_IMPL_STORE(profi_job.phase, PROFI_JOB_ALONE);
	if (was_to_merge)
		profi_problem(PROFI_UNCOUNTED, profi_job.end_call, NULL, 0,
			      "rank %" PRIu32 " ended without the merge that takes place there, so "
			      "its report leaves out the other ranks",
			      profi_registry.rank);
}

void profi_job_warn_of_late_events(void)
{
	struct profi_profile profile = {0};

	if (profi_snapshot(PROFI_SNAPSHOT_WHOLE, &profile) == 0 && starts_in(&profile) &&
	    starts_in(&profile) != profi_job.starts_at_merge)
		profi_warn("rank %" PRIu32
			   " started events after %s; they are left out of the report",
			   profi_registry.rank, profi_job.end_call);
	profi_profile_free(&profile);
}
