/* SPDX-License-Identifier: MIT */
#include "core/process/answers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/guard.h"
#include "base/sanitizers.h"
#include "core/process/life.h"
#include "core/record/device.h"
#include "core/snapshot/query.h"
#include "core/snapshot/snapshot.h"
#include "core/state/lookup.h"
#include "core/state/observer.h"

static int get_info(enum profi_subject subject, prof_stage_t stage, prof_event_t event,
		    struct prof_perf_info *info, size_t size)
{
	PROFI_GUARDED();
	struct profi_row answer = {0};
	int error;

	if (!info)
		return -EINVAL;
	error = profi_ensure_started();
	if (!error)
		error = profi_query(subject, stage, event, &answer);
	if (error)
		memset(info, 0, size);
	else
		profi_row_to_info(&answer, info, size);
	profi_mark_written(info, size);
	profi_row_free(&answer);
	return error;
}

int profi_get_perf_info_sized(prof_stage_t stage, prof_event_t event, struct prof_perf_info *info,
			      size_t size)
{
	return get_info(PROFI_ASK_EVENT, stage, event, info, size);
}

int profi_get_thread_info_sized(prof_stage_t stage, prof_event_t event, struct prof_perf_info *info,
				size_t size)
{
	return get_info(PROFI_ASK_EVENT_ON_THIS_THREAD, stage, event, info, size);
}

int profi_get_stage_info_sized(prof_stage_t stage, struct prof_perf_info *info, size_t size)
{
	return get_info(PROFI_ASK_STAGE, stage, 0, info, size);
}

int profi_get_flops(prof_event_t event, double *flops)
{
	PROFI_GUARDED();
	struct prof_perf_info info;
	int error;

	if (!flops)
		return -EINVAL;
	error = get_info(PROFI_ASK_EVENT, PROF_STAGE_CURRENT, event, &info, sizeof info);
	*flops = info.flops + info.device_flops;
	profi_mark_written(flops, sizeof *flops);
	return error;
}

int profi_get_counter(prof_stage_t stage, prof_event_t event, const char *name, int64_t *value)
{
	PROFI_GUARDED();
	uint64_t count = 0;
	int error;

	if (value) {
		*value = 0;
		profi_mark_written(value, sizeof *value);
	}
	if (!value || !name)
		return -EINVAL;
	error = profi_ensure_started();
	if (!error)
		error = profi_query_count(stage, event, name, &count);
	if (count > INT64_MAX)
		return -EOVERFLOW;
	*value = (int64_t)count;
	return error;
}

int profi_zero_flops(prof_event_t event)
{
	PROFI_GUARDED();
	int error = profi_ensure_started();

	if (error)
		return error == -ENOTSUP ? 0 : error;
	return profi_query_zero_flops(event);
}

int profi_walk_sized(prof_walk_fn visit, void *arg, size_t size)
{
	struct profi_guard guard = profi_guard_enter();
	struct prof_perf_info *info = malloc(size);
	struct profi_profile profile = {0};
	int result = visit ? profi_ensure_started() : -EINVAL;

	if (!result)
		result = info ? profi_snapshot(PROFI_SNAPSHOT_FINISHED, &profile) : -ENOMEM;
	for (uint32_t i = 0; i < profile.rows.count && !result; i++) {
		const struct profi_row *row = (const struct profi_row *)profile.rows.items + i;

		if (row->kind != PROFI_ROW_EVENT || !row->values[PROFI_THREADS].count)
			continue;
		profi_row_to_info(row, info, size);
		profi_mark_written(info, size);
		/* The callback is the program's code, and runs in the program's own state. */
		profi_guard_leave(&guard);
		result = visit(profi_text(&profile, row->stage), profi_text(&profile, row->name),
			       info, arg);
		guard = profi_guard_enter();
	}
	profi_profile_free(&profile);
	free(info);
	profi_guard_leave(&guard);
	return result;
}

int profi_device_record(const char *name, uint64_t start_ns, uint64_t end_ns, double flops,
			uint64_t bytes)
{
	PROFI_GUARDED();
	const struct profi_device_work work = {start_ns, start_ns, end_ns, flops, bytes, NULL};
	struct prof_impl_log *self = NULL;
	int error = profi_attach(&self);
	struct profi_ticket ticket;
	prof_event_t event;

	if (error)
		return error == -ENOTSUP ? 0 : error;
	event = profi_event(name);
	if (!event)
		return -EINVAL;
	error = profi_device_open(self, event, &ticket);
	if (!error)
		error = profi_device_charge(&ticket, &work);
	profi_ticket_close(&ticket);
	return error == -EAGAIN ? 0 : error;
}

int profi_fence(void)
{
	PROFI_GUARDED();

	return profi_drain(true);
}
