/* SPDX-License-Identifier: MIT */
#include "core/snapshot/retired.h"

#include "core/snapshot/view.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

static struct profi_profile by_stage, all_stages;

bool profi_retire(struct profi_log *log)
{
	struct profi_profile whole = {0}, unstaged = {0};
	struct profi_view view = profi_view_now();
	struct profi_table walls = {0};
	bool copied;

	view.walls = &walls;
	copied = profi_snapshot_log(log, &view, PROFI_SNAPSHOT_WHOLE, &whole) == 0;
	view.row_level = PROFI_WALL_OF_EVENT;
	copied = copied && profi_snapshot_log(log, &view, PROFI_SNAPSHOT_UNSTAGED, &unstaged) == 0;
	profi_table_free(&walls);
	if (copied)
		PROFI_TELL(retire, (&by_stage, &whole, log->thread_number));
	if (copied && (profi_profile_absorb(&by_stage, &whole) ||
		       profi_profile_absorb(&all_stages, &unstaged)))
		profi_problem(PROFI_OUT_OF_MEMORY, "", NULL, 0,
			      "part of an exited thread's record was dropped for want of memory");
	profi_profile_free(&whole);
	profi_profile_free(&unstaged);
	return copied;
}

const struct profi_profile *profi_retired(bool unstaged)
{
	return unstaged ? &all_stages : &by_stage;
}

/* Makes the flops of the event's unstaged row the sum over its stages again. */
static void resum_flops(uint32_t name, struct profi_row *unstaged)
{
	union profi_value sum[PROFI_STORED_METRICS] = {{0}};

	PROFI_EACH_ITEM (const struct profi_row, row, by_stage.rows)
		if (row->name == name)
			profi_values_merge(sum, row->values, PROFI_STORED_METRICS);
	unstaged->values[PROFI_FLOPS] = sum[PROFI_FLOPS];
	unstaged->values[PROFI_DEVICE_FLOPS] = sum[PROFI_DEVICE_FLOPS];
	unstaged->values[PROFI_FLOPS_STDDEV] = sum[PROFI_FLOPS_STDDEV];
}

void profi_retired_zero_flops(const char *stage, const char *event)
{
	struct profi_row *row;

	if (!profi_profile_find_row(&by_stage, PROFI_ROW_EVENT, stage, event))
		return;
	row = profi_profile_row(&by_stage, PROFI_ROW_EVENT, stage, event);
	row->values[PROFI_FLOPS].real = row->values[PROFI_FLOPS_STDDEV].real = 0;
	row->values[PROFI_DEVICE_FLOPS].real = 0;
	PROFI_EACH_ITEM (struct profi_path, path, by_stage.paths)
		if (path->stage == row->stage && path->name == row->name)
			path->values[PROFI_FLOPS].real = 0;
	if (profi_profile_find_row(&all_stages, PROFI_ROW_EVENT, "", event))
		resum_flops(row->name, profi_profile_row(&all_stages, PROFI_ROW_EVENT, "", event));
	PROFI_TELL(retire, (&by_stage, NULL, 0));
}

void profi_retired_forget(void)
{
	profi_profile_free(&by_stage);
	profi_profile_free(&all_stages);
	PROFI_TELL(retire, (&by_stage, NULL, 0));
}

void profi_retired_abandon(void)
{
	/* Still pointed to, so that a leak checker in the program has nothing to report. */
	__attribute__((used)) static struct profi_profile parents[2];

	if (by_stage.runs.items) {
		parents[0] = by_stage;
		parents[1] = all_stages;
	}
	by_stage = all_stages = (struct profi_profile){0};
}
