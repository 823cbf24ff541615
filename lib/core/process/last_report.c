/* SPDX-License-Identifier: MIT */
#include "core/process/last_report.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/phrase.h"
#include "base/process/launcher.h"
#include "base/process/streams.h"
#include "core/outputs/outputs.h"
#include "core/process/children.h"
#include "core/process/reporting.h"
#include "core/process/unrecorded.h"
#include "core/record/misuse.h"
#include "core/record/stop.h"
#include "core/snapshot/snapshot.h"
#include "core/snapshot/unfinished.h"
#include "core/state/doom.h"
#include "core/state/job.h"

#define LAST_RESORT "prof.%p.txt"

/*
 * What cannot go where it should goes to stderr, and failing that to a file. A reader that has
 * left a pipe wanted no more, unless the signal that ends this process has ended it too.
 */
static void write_last_streams(struct profi_profile *profile, unsigned targets)
{
	int error = profi_write_streams(profile, targets & PROFI_TO_STDOUT);

	if (targets & PROFI_TO_STDERR || error)
		error = profi_write_streams(profile, PROFI_TO_STDERR);
	if (error && (error != -EPIPE || profi_is_doomed()))
		profi_outputs_write_files(profile, LAST_RESORT, false);
}

/* Gives the streams that are to get the report. */
static unsigned write_last_files(struct profi_profile *profile, uint64_t digest, bool is_merged)
{
	unsigned targets = profi_targets_due(digest);

	if (targets & PROFI_TO_FILES && profi_write_files(profile, digest, is_merged))
		targets |= PROFI_TO_STDERR;
	return targets & PROFI_TO_STREAMS;
}

static void write_last(struct profi_profile *profile, uint64_t digest, bool is_merged, bool flushes)
{
	unsigned streams = write_last_files(profile, digest, is_merged);

	if (flushes && !profi_is_doomed())
		profi_flush_streams(streams);
	write_last_streams(profile, streams);
}

/* By way of a copy, which can take a problem although the last writer has left malloc. */
static void write_merged_last(struct profi_profile *merged, bool flushes)
{
	struct profi_profile copy = {0};
	uint64_t digest = profi_report_digest(true);
	bool is_copied = profi_targets_due(digest) & PROFI_TO_FILES &&
			 profi_profile_merge(&copy, merged) == 0;

	write_last(is_copied ? &copy : merged, digest, true, flushes);
	profi_profile_free(&copy);
}

void profi_write_merged_at_exit(struct profi_profile *merged, bool flushes)
{
	PROFI_TELL(finish, ());
	if (merged)
		write_merged_last(merged, flushes);
}

void profi_write_at_exit(bool flushes)
{
	struct profi_profile profile = {0};
	uint64_t digest;
	bool is_due;

	if (profi_own_log() && profi_own_log()->orphans)
		profi_stop_orphans(profi_own_log());
	profi_drain(true);
	PROFI_TELL(before_report, ());
	profi_lock();
	for (const struct profi_log *log = profi_registry.logs; log; log = log->next)
		profi_report_left_open(log, "the program", false);
	profi_unlock();
	PROFI_TELL(finish, ());
	digest = profi_report_digest(false);
	is_due = profi_targets_due(digest) && profi_report_snapshot(&profile, true) == 0 &&
		 !profi_is_idle_child(&profile);
	PROFI_TELL(conclude, (&profile, NULL));
	if (is_due)
		write_last(&profile, digest, false, flushes);
	else if (profi_profile_is_idle(&profile) && profile.runs.count)
		profi_explain_silence();
	profi_children_note_report();
	profi_profile_free(&profile);
}

/*
 * Of the ranks that were to give one report, the first on rank 0's machine prints its part, or else
 * the first on each machine that the cause has struck alone. None can wait for rank 0, which may
 * lack prof. The first leaves a mark, where the launcher cleans up if it has such a place.
 */
static bool is_speaker(const struct profi_cause *cause)
{
	const char *folder = secure_getenv("PMIX_SERVER_TMPDIR");
	const uint32_t *id = profi_registry.run_id;
	char path[PATH_MAX];
	struct stat mark;

	if (cause->reaches_all_ranks && profi_launcher_local_rank() != profi_registry.rank)
		return false;
	if (!folder)
		folder = secure_getenv("TMPDIR");
	(void)snprintf(path, sizeof path, "%s/.prof-%08x%08x%08x.printed",
		       folder ? folder : P_tmpdir, id[0], id[1], id[2]);
	/* A launcher's id may come round again. */
	if (stat(path, &mark) == 0 && mark.st_mtime < profi_registry.start_date - 1)
		unlink(path);
	return mknod(path, S_IFREG | S_IRUSR, 0) == 0 ||
	       (errno != EEXIST && !(cause->reaches_all_ranks && profi_job_is_quiet()));
}

static void write_part_of_job(struct profi_profile *profile, unsigned streams)
{
	uint32_t ranks = PROFI_LOAD(profi_job.ranks);
	const struct profi_phrase message = profi_phrase_of(
		"this is rank %" PRIu32 " alone, one of %" PRIu32 " that could not merge; with a "
		"file in PROF_OUTPUT each rank writes its own, and prof report joins them",
		profi_registry.rank, ranks);

	profi_warn("%s", message.text);
	profi_profile_add_problem(profile, PROFI_RANK_MISSING, "", message.text,
				  profi_since(ranks, 1));
	write_last_streams(profile, streams);
}

static int take_unfinished(const struct profi_cause *cause, struct profi_profile *profile)
{
	const struct profi_unfinished process = {profi_registry.rank, (uint32_t)profi_registry.pid,
						 cause->fate, .is_lower_bound = false};
	const struct profi_view view = profi_view_now();
	int error = profi_snapshot_as_is(PROFI_SNAPSHOT_WHOLE, profile);

	if (!error && profi_is_idle_child(profile))
		return -ENODATA;
	if (!error) {
		error = profi_note_unfinished(&view, &process, profile);
		profi_annotate(profile);
	}
	/* By a name of its own, or the other ranks' signals would hide it in a joined report. */
	if (!error && cause->call)
		error = profi_profile_add_problem(
			profile, PROFI_UNFINISHED, cause->call,
			profi_phrase_of("rank %" PRIu32 " ended the job", process.rank).text, 1);
	if (error)
		profi_warn("cannot write the report: %s", strerror(-error));
	return error;
}

void profi_write_suddenly(const struct profi_cause *cause)
{
	struct profi_profile profile = {0};
	unsigned streams;

	PROFI_TELL(heartbeat, ());
	if (profi_job.phase == PROFI_JOB_MERGED) {
		if (profi_job.merged.runs.count)
			write_merged_last(&profi_job.merged, true);
	} else if (take_unfinished(cause, &profile) == 0) {
		streams = write_last_files(&profile, profi_report_digest(false), false);
		if (!profi_job_merges() || !profi_job_has_other_ranks())
			write_last_streams(&profile, streams);
		else if (streams && is_speaker(cause))
			write_part_of_job(&profile, streams);
		PROFI_TELL(conclude, (&profile, NULL));
	}
	profi_children_note_report();
	profi_profile_free(&profile);
}
