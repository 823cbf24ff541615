/* SPDX-License-Identifier: MIT */
/* When reports are written: on request, at the outermost prof_finalize, and at exit. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/device.h"
#include "core/guard.h"
#include "core/job.h"
#include "core/life.h"
#include "core/outputs.h"
#include "core/problems.h"
#include "core/record.h"
#include "core/settings.h"
#include "core/snapshot.h"
#include "core/streams.h"
#include "profile/hash.h"

static uint64_t init_depth;

/* The digest of what the setting's files hold; 0 until all of them have been written. */
static uint64_t written_digest;

static uint64_t text_hash(const char *text)
{
	return text ? profi_hash_bytes(text, strlen(text)) : 0;
}

/* Changes when anything is recorded, but not as time passes. The order of rows does not matter. */
static uint64_t digest_of(const struct profi_profile *profile)
{
	const struct profi_row *rows = profile->rows.items;
	const struct profi_problem *problems = profile->problems.items;
	const struct profi_metadata *metadata = profile->metadata.items;
	uint64_t digest = text_hash(profi_setting(PROFI_SET_OUTPUT));

	digest = profi_hash_mix(digest, text_hash(profi_outputs_folder()));
	digest = profi_hash_mix(digest, PROFI_LOAD(profi_registry.resets));
	for (uint32_t i = 0; i < profile->rows.count; i++) {
		uint64_t hash = text_hash(profi_text(profile, rows[i].class_name)) + rows[i].flags;

		for (int id = 0; id < PROFI_STORED_METRICS; id++)
			if (profi_metrics[id].unit == PROFI_UNIT_COUNT ||
			    profi_metrics[id].unit == PROFI_UNIT_REAL)
				hash = profi_hash_mix(hash, rows[i].values[id].count);
		digest += hash;
	}
	for (uint32_t i = 0; i < profile->problems.count; i++)
		digest += profi_hash_mix(1, problems[i].count + 1);
	for (uint32_t i = 0; i < profile->metadata.count; i++)
		digest += text_hash(profi_text(profile, metadata[i].value));
	return digest | 1;
}

static int take_snapshot(struct profi_profile *profile)
{
	int error = profi_snapshot(PROFI_SNAPSHOT_WHOLE, profile);

	if (error)
		profi_warn("cannot write the report: %s", strerror(-error));
	return error;
}

/* A child that only went on to do something else leaves no report. */
static bool is_idle_child(const struct profi_profile *profile)
{
	const struct profi_row *rows = profile->rows.items;

	if (!profi_registry.forked || profile->problems.count)
		return false;
	for (uint32_t i = 0; i < profile->rows.count; i++)
		if (rows[i].values[PROFI_CALLS].count || profi_row_has_work(&rows[i]))
			return false;
	return true;
}

int profi_update_files(struct profi_profile *profile, bool is_merged)
{
	uint64_t digest = digest_of(profile);
	int error = digest == PROFI_LOAD(written_digest)
			    ? 0
			    : profi_outputs_write_files(profile, NULL, is_merged);

	PROF_IMPL_STORE(written_digest, error ? 0 : digest);
	return error;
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
	int error;

	profi_lock();
	is_outermost = init_depth <= 1;
	init_depth -= init_depth > 0;
	profi_unlock();
	if (profi_ensure_started() || !is_outermost || profi_job_merges() ||
	    !(profi_outputs_targets(NULL) & PROFI_TO_FILES))
		return 0;
	profi_drain(true);
	error = take_snapshot(&profile);
	if (!error && !is_idle_child(&profile))
		error = profi_update_files(&profile, false);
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
	error = profi_outputs_write_files(profile, outputs, is_merged);
	stream_error = profi_outputs_write_streams(profile, profi_outputs_targets(outputs));
	return error ? error : stream_error;
}

int profi_report(const char *outputs)
{
	PROFI_GUARDED();
	struct profi_profile profile = {0};
	int error = profi_ensure_started();

	if (!error)
		error = take_snapshot(&profile);
	if (!error)
		error = profi_write_report(&profile, outputs, false);
	profi_profile_free(&profile);
	return error;
}

/* What cannot go where it should goes to stderr. */
static void write_last(struct profi_profile *profile, bool is_merged)
{
	unsigned targets = profi_outputs_targets(NULL);

	if (targets & PROFI_TO_FILES && profi_update_files(profile, is_merged))
		targets |= PROFI_TO_STDERR;
	if (profi_outputs_write_streams(profile, targets) && !(targets & PROFI_TO_STDERR))
		profi_outputs_write_streams(profile, PROFI_TO_STDERR);
}

void profi_exit(void)
{
	PROFI_GUARDED();
	struct profi_profile profile = {0}, *merged;

	/* Another pid is a child that was made without the fork handlers: all this is its parent's.
	 */
	if (!PROFI_LOAD(profi_registry.started) || !profi_registry.enabled ||
	    profi_registry.pid != getpid())
		return;
	if (profi_job_exit(&merged)) {
		if (merged)
			write_last(merged, true);
		return;
	}
	profi_drain(true);
	profi_lock();
	for (const struct profi_log *log = profi_registry.logs; log; log = log->next)
		profi_report_left_open(log, "the program", false);
	profi_unlock();
	if (profi_outputs_targets(NULL) && take_snapshot(&profile) == 0 && !is_idle_child(&profile))
		write_last(&profile, false);
	profi_profile_free(&profile);
}
