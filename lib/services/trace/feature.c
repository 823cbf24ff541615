/* SPDX-License-Identifier: MIT */
/* The trace in the life of the process. */
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/heap.h"
#include "base/process/streams.h"
#include "base/values.h"
#include "core/outputs/outputs.h"
#include "core/process/calls.h"
#include "core/process/life.h"
#include "core/record/sync.h"
#include "core/snapshot/snapshot.h"
#include "services/trace/exporter.h"
#include "services/trace/file.h"
#include "services/trace/observer.h"

#define PROFI_TRACE_DROPPED PROFI_PROBLEM_KIND("trace_dropped")

/* X(what comes before it in a sentence, extension, exporter) */
#define FORMATS(X)                          \
	X("", ".json", profi_json_exporter) \
	X(" or ", ".txt", profi_text_exporter)

#define DECLARE(separator, extension, exporter) extern const struct profi_exporter exporter;
#define ROW(separator, extension, exporter) {extension, &(exporter)},
#define IN_WORDS(separator, extension, exporter) separator extension

FORMATS(DECLARE)

static const struct profi_exporter *exporter_of(const char *item)
{
	static const struct {
		const char *extension;
		const struct profi_exporter *exporter;
	} formats[] = {FORMATS(ROW)};
	const char *extension = strcmp(item, "stderr") == 0 ? ".txt" : strrchr(item, '.');

	for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++)
		if (strcasecmp(extension, formats[i].extension) == 0)
			return formats[i].exporter;
	return NULL;
}

static const char *check_trace(const char *value)
{
	if (!*value || exporter_of(value))
		return profi_check_path(value);
	return "is not stderr or a path that ends in " FORMATS(IN_WORDS);
}

static struct profi_setting path_setting =
	PROFI_SETTING("trace", "PROF_TRACE", "", check_trace,
		      "a timeline: a .json path, or stderr or a .txt path for a log",
		      .is_fixed_at_start = true, .path = PROFI_OUTPUT_PATH);

static struct profi_setting size_setting =
	PROFI_SETTING("trace-max", "PROF_TRACE_MAX", "64M", profi_check_size,
		      "the most bytes of timeline", .is_fixed_at_start = true);

struct profi_trace_settings profi_trace;

/* Of the figures that the file holds; 0 until it is written. */
static uint64_t written_digest;

static void start(void)
{
	const char *item = profi_setting_text(&path_setting);
	const struct profi_exporter *exporter = exporter_of(item);

	if (!exporter)
		return;
	profi_trace = (struct profi_trace_settings){
		.exporter = exporter,
		.item = item,
		.folder = profi_working_folder(),
		.start_ns = profi_monotonic_ns(),
		.max_bytes = profi_size_of(profi_setting_text(&size_setting)),
		.keeps_records = !exporter->write_step,
		.has_memory = profi_setting_is_on(profi_setting_find("memory")),
		.has_series = profi_setting_real(profi_setting_find("sample-hz")) > 0};
	profi_observe(&profi_trace_observer);
	if (profi_trace.keeps_records)
		profi_outputs_check_path(item, profi_trace.folder, "the end, there is no trace");
}

/* The reset that follows empties the buffers. */
static void after_fork(void)
{
	const struct profi_log *log = profi_own_log();

	written_digest = 0;
	profi_queues.count = 0;
	/* A thread that the fork left behind may have been flushing it. */
	if (profi_queues.buffer)
		profi_queues.buffer->is_busy = false;
	if (profi_trace.exporter && profi_trace.exporter->after_fork)
		profi_trace.exporter->after_fork();
	if (log && log->timeline)
		profi_buffer_of(log)->strand.thread = UINT64_MAX;
}

static const char *reason_for_drops(void)
{
	if (profi_spool.error == -EBADF)
		return "calls are missing from the trace, as the program closed prof's descriptor";
	if (profi_spool.error)
		return "calls are missing from the trace, as its folder did not take them";
	return "calls are missing from the trace, which reached PROF_TRACE_MAX";
}

static int collect(struct profi_profile *profile)
{
	const struct profi_exporter *exporter = profi_trace.exporter;
	uint64_t dropped = profi_trace_dropped();
	const char *reason = reason_for_drops();

	if (exporter && exporter->count_drops)
		dropped = exporter->count_drops(&reason);
	return dropped ? profi_profile_add_problem(profile, PROFI_TRACE_DROPPED, "", reason,
						   dropped)
		       : 0;
}

static void warn_of_drops(void)
{
	static bool has_warned;
	const char *reason = NULL;

	profi_lock();
	if (!has_warned)
		reason = reason_for_drops();
	has_warned = true;
	profi_unlock();
	if (reason)
		profi_warn("%s: %s", PROFI_TRACE_DROPPED, reason);
}

/* With a link the file is the job's, and rank 0 warns of what all ranks have dropped. */
static void write_trace(struct profi_profile *profile, struct profi_link *link)
{
	struct profi_trace_snapshot *trace =
		profile->runs.count ? profi_trace_snapshot(profile) : NULL;
	char *path = profi_outputs_expand(profi_trace.item, profi_trace.folder, link != NULL);
	const char *name = path ? path : profi_trace.item;
	int error = profi_trace_write(path, trace, link);

	if (!error && !trace)
		error = -ENOMEM;
	if (error) {
		profi_problem(PROFI_OUTPUT_FAILED, name, NULL, 0, "%s", strerror(-error));
		profi_profile_add_problem(profile, PROFI_OUTPUT_FAILED, name, strerror(-error), 1);
	}
	if (trace && trace->dropped_in_writing)
		profi_profile_add_problem(profile, PROFI_TRACE_DROPPED, "",
					  "calls are missing from the trace, which had no room",
					  trace->dropped_in_writing);
	if (trace && !link && (trace->dropped || trace->dropped_in_writing))
		warn_of_drops();
	profi_trace_snapshot_free(trace);
	profi_free(path);
}

/* A child that only went on to do something else leaves no trace. */
static bool is_idle_child(const struct profi_profile *profile)
{
	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		if (row->values[PROFI_CALLS].count || row->values[PROFI_DEVICE_CALLS].count)
			return false;
	return profi_registry.forked || profi_registry.is_under_run;
}

static void conclude_alone(struct profi_profile *profile)
{
	struct profi_profile own = {0};
	uint64_t digest = profi_digest() | 1;

	if (__atomic_exchange_n(&written_digest, digest, __ATOMIC_RELAXED) == digest)
		return;
	if (!profile->runs.count) {
		profi_snapshot(PROFI_SNAPSHOT_WHOLE, &own);
		profile = &own;
	}
	if (!is_idle_child(profile))
		write_trace(profile, NULL);
	profi_profile_free(&own);
}

/* Rank 0's setting decides whether the job has one file, so a job without costs one broadcast. */
static void conclude(struct profi_profile *profile, struct profi_link *link)
{
	int32_t is_joint = link && link->rank == 0 && profi_trace.keeps_records;

	if (link && link->broadcast(link, &is_joint, sizeof is_joint))
		is_joint = false;
	if (is_joint && profi_trace.keeps_records)
		write_trace(profile, link);
	else if (is_joint)
		profi_trace_write(NULL, NULL, link);
	else if (profi_trace.keeps_records)
		conclude_alone(profile);
}

static const struct profi_observer observer = {
	.start = start,
	.after_fork = after_fork,
	.reset = profi_buffers_reset,
	.collect = collect,
	.conclude = conclude,
};

static int trace_objects(uint64_t first, uint64_t second, uint64_t third)
{
	struct prof_impl_log *self = NULL;
	struct profi_log *log = profi_own_log();
	struct profi_buffer *buffer;
	int error = log ? 0 : profi_attach(&self);

	if (error || !profi_trace.item)
		return error == -ENOTSUP ? 0 : error;
	log = log ? log : profi_log_of(self);
	profi_log_sync(log);
	buffer = profi_buffer_of(log);
	if (!buffer)
		return -ENOMEM;
	buffer->objects[0] = first;
	buffer->objects[1] = second;
	buffer->objects[2] = third;
	profi_log_fall_behind(log);
	return 0;
}

static const struct calls {
	int (*trace_objects)(uint64_t first, uint64_t second, uint64_t third);
} calls = {trace_objects};

const struct profi_feature profi_trace_feature = {
	.settings = PROFI_SETTINGS(&path_setting, &size_setting),
	.observer = &observer,
	.calls = &calls,
};

int prof_trace_objects(uint64_t first, uint64_t second, uint64_t third)
{
	const struct calls *elected = profi_feature_calls(&profi_trace_feature);

	return elected->trace_objects(first, second, third);
}
