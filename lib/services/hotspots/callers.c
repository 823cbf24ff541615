/* SPDX-License-Identifier: MIT */
#include "services/hotspots/callers.h"

#include <errno.h>

#include "base/heap.h"
#include "core/snapshot/read_log.h"
#include "services/hotspots/collect.h"

struct record {
	struct profi_caller figures; /* its log's thread alone writes them */
	struct profi_caller before_reset;
	struct record *older;
	const struct profi_log *log;
	const struct profi_name *stage, *event;
	struct profi_code code;
};

/* Under the registry's lock. */
static struct record *newest;
static size_t record_count;

struct profi_caller *profi_caller_new(struct profi_log *log, uintptr_t return_address)
{
	const struct profi_node *call = profi_top(log);
	/* One byte back is inside the call, and so on its line. */
	const struct profi_code code = profi_code_find(return_address - 1);
	struct record *record;

	if (!code.file || !call->event)
		return NULL;
	profi_lock();
	record = profi_arena_take(&profi_registry.arena, sizeof *record);
	if (record) {
		*record = (struct record){.older = newest,
					  .log = log,
					  .stage = profi_stage_of(call->stage)->name,
					  .event = call->event,
					  .code = code};
		PROF_IMPL_STORE(newest, record);
		record_count++;
	}
	profi_unlock();
	return record ? &record->figures : NULL;
}

static struct profi_caller figures_of(const struct record *record)
{
	return (struct profi_caller){PROFI_LOAD(record->figures.calls),
				     PROFI_LOAD(record->figures.ticks),
				     PROFI_LOAD(record->figures.bytes)};
}

void profi_callers_restart(void)
{
	for (struct record *record = newest; record; record = record->older)
		record->before_reset = figures_of(record);
}

static size_t take_parts(struct profi_spot_part *parts, size_t room)
{
	const struct profi_view view = profi_view_now();
	size_t count = 0;

	for (const struct record *record = newest; record && count < room; record = record->older) {
		const struct profi_caller now = figures_of(record), *before = &record->before_reset;

		parts[count] = (struct profi_spot_part){
			.named = {record->code, profi_view_ns(&view, now.ticks - before->ticks),
				  .function = NULL},
			.stage = record->stage,
			.event = record->event,
			.thread = (uintptr_t)record->log,
			.count = now.calls - before->calls,
			.bytes = now.bytes - before->bytes};
		count += parts[count].count != 0;
	}
	return count;
}

int profi_callers_collect(struct profi_profile *profile)
{
	struct profi_spot_part *parts;
	size_t count = 0;
	int error = 0;

	if (!PROFI_LOAD(newest))
		return 0;
	profi_lock();
	parts = profi_calloc(record_count + 1, sizeof *parts);
	if (parts)
		count = take_parts(parts, record_count);
	profi_unlock();
	error = parts ? profi_spots_add(profile, PROFI_CALLER, parts, count) : -ENOMEM;
	profi_free(parts);
	return error;
}
