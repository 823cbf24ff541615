/* SPDX-License-Identifier: MIT */
#include "core/process/reporting.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/hash.h"
#include "base/process/streams.h"
#include "core/outputs/outputs.h"
#include "core/outputs/releases.h"
#include "core/process/children.h"
#include "core/process/life.h"
#include "core/process/unrecorded.h"
#include "core/snapshot/snapshot.h"
#include "core/state/configure.h"
#include "core/state/job.h"
#include "core/state/observer.h"
#include "core/state/problems.h"
#include "report/report.h"

static uint64_t init_depth;

/* The digest of what the setting's files hold; 0 until all of them have been written. */
static uint64_t written_digest;

static uint64_t text_hash(const char *text)
{
	return text ? profi_hash_bytes(text, strlen(text)) : 0;
}

uint64_t profi_report_digest(bool is_merged)
{
	uint64_t digest = is_merged ? 0 : profi_digest();

	digest = profi_hash_mix(digest, text_hash(profi_setting_text(&profi_output_setting)));
	digest = profi_hash_mix(digest, profi_has_older_release());
	return profi_hash_mix(digest, text_hash(profi_outputs_folder())) | 1;
}

/* The rest of the report is worth having without them. */
void profi_annotate(struct profi_profile *profile)
{
	PROFI_EACH_OBSERVER (observer, annotate)
		if (observer->annotate(profile))
			profi_profile_add_problem(profile, PROFI_OUT_OF_MEMORY, "hotspots",
						  "there was no memory to list them all", 1);
}

int profi_report_snapshot(struct profi_profile *profile, bool is_optional)
{
	int error = profi_snapshot(PROFI_SNAPSHOT_WHOLE, profile);

	if (error)
		profi_warn("cannot write the report: %s", strerror(-error));
	else if (!is_optional || !profi_is_idle_child(profile))
		profi_annotate(profile);
	return error;
}

/* A child that only went on to do something else leaves no report, nor does a helper of prof run's
 * program, even if it has a problem to tell of. */
bool profi_is_idle_child(const struct profi_profile *profile)
{
	if (profi_has_worked())
		return false;
	if (profi_registry.is_under_run && !profi_registry.forked)
		return profi_profile_is_idle(&(struct profi_profile){.rows = profile->rows});
	return profi_registry.forked && profi_profile_is_idle(profile);
}

void profi_flush_streams(unsigned targets)
{
	FILE *const streams[] = {targets & PROFI_TO_STDOUT ? stdout : NULL,
				 targets & PROFI_TO_STDERR ? stderr : NULL};

	for (int i = 0; i < 2; i++) {
		if (streams[i] && profi_stream_is_original(STDOUT_FILENO + i) &&
		    ftrylockfile(streams[i]) == 0) {
			(void)fflush(streams[i]);
			funlockfile(streams[i]);
		}
	}
}

static int write_stream(const struct profi_profile *profile, int fd)
{
	return profi_stream_is_original(fd)
		       ? profi_report_to_fd(profile, profi_format_of(".txt"), fd)
		       : -EBADF;
}

int profi_write_streams(const struct profi_profile *profile, unsigned targets)
{
	int out_error = targets & PROFI_TO_STDOUT ? write_stream(profile, STDOUT_FILENO) : 0;
	int error = targets & PROFI_TO_STDERR ? write_stream(profile, STDERR_FILENO) : 0;

	if (out_error)
		profi_problem(PROFI_OUTPUT_FAILED, "stdout", NULL, 0, "%s", strerror(-out_error));
	return out_error ? out_error : error;
}

int profi_write_files(struct profi_profile *profile, uint64_t digest, bool is_merged)
{
	int error = profi_outputs_write_files(profile, NULL, is_merged);

	profi_note_answer();
	PROF_IMPL_STORE(written_digest, error ? 0 : digest);
	profi_children_note_report();
	return error;
}

int profi_write_merged_files(struct profi_profile *profile)
{
	return profi_write_files(profile, profi_report_digest(true), true);
}

unsigned profi_targets_due(uint64_t digest)
{
	unsigned targets = profi_outputs_targets(NULL);

	return digest == PROFI_LOAD(written_digest) ? targets & PROFI_TO_STREAMS : targets;
}

int profi_init(int *argc, char ***argv)
{
	PROFI_GUARDED();
	int error = argc && argv && *argv ? profi_settings_read_arguments(argc, *argv) : 0;

	profi_ensure_started();
	profi_lock();
	init_depth++;
	profi_unlock();
	return error;
}

int profi_finalize(void)
{
	PROFI_GUARDED();
	struct profi_profile profile = {0};
	bool is_outermost;
	uint64_t digest;
	int error;

	profi_lock();
	is_outermost = init_depth <= 1;
	init_depth -= init_depth > 0;
	profi_unlock();
	if (profi_ensure_started() || !is_outermost || profi_job_merges())
		return 0;
	if (!(profi_outputs_targets(NULL) & PROFI_TO_FILES)) {
		PROFI_TELL(conclude, (&profile, NULL));
		return 0;
	}
	profi_drain(true);
	PROFI_TELL(before_report, ());
	digest = profi_report_digest(false);
	if (!(profi_targets_due(digest) & PROFI_TO_FILES))
		return 0;
	error = profi_report_snapshot(&profile, true);
	PROFI_TELL(conclude, (&profile, NULL));
	if (!error && !profi_is_idle_child(&profile))
		error = profi_write_files(&profile, digest, false);
	profi_profile_free(&profile);
	return error;
}

int profi_write_report(struct profi_profile *profile, const char *outputs, bool is_merged)
{
	const char *why = outputs ? profi_outputs_check(outputs) : NULL;
	int error, stream_error;

	if (why) {
		profi_problem(PROFI_OUTPUT_FAILED, outputs, NULL, 0,
			      "the argument of prof_report %s", why);
		return -EINVAL;
	}
	profi_note_answer();
	error = profi_outputs_write_files(profile, outputs, is_merged);
	profi_flush_streams(profi_outputs_targets(outputs));
	stream_error = profi_write_streams(profile, profi_outputs_targets(outputs));
	profi_children_note_report();
	return error ? error : stream_error;
}

int profi_report(const char *outputs)
{
	PROFI_GUARDED();
	struct profi_profile profile = {0};
	int error = profi_ensure_started();

	if (!error)
		error = profi_report_snapshot(&profile, false);
	if (!error)
		error = profi_write_report(&profile, outputs, false);
	profi_profile_free(&profile);
	return error;
}
