/* SPDX-License-Identifier: MIT */
#include "python/extension/following.h"

#include <prof_ffi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/heap.h"
#include "core/log/log.h"
#include "core/process/calls.h"

/* A report may walk the list from a signal handler, so it only grows. */
static struct pushes {
	struct pushes *next;
	const struct profi_name *stage;
	uint64_t count;
} * all_pushes;

static struct profi_notice *notice;
static int32_t leader;

/* Those of Python, and how many of them a worker holds for its leader. */
static int pauses, held_pauses;

/* A worker's: the version that it has taken up, its stage since then, and whether it pushed that.
 */
static uint32_t version;
static const struct profi_name *followed;
static bool has_pushed;

static void watch(const struct profi_mailbox *box)
{
	if (leader != box->pid)
		notice = profi_mailbox_notice(box);
	leader = box->pid;
}

/* NULL on another thread than the first, and if prof is off. */
static struct profi_log *main_log(void)
{
	return gettid() == getpid() ? profi_log_of(profi_self()) : NULL;
}

static const struct profi_name *stage_of(const struct profi_log *log)
{
	return log ? profi_stage_of(log->head.stage)->name : NULL;
}

void profi_following_lead(struct profi_mailbox *box)
{
	watch(box);
	box->version = notice ? PROFI_LOAD(notice->version) : 0;
	if (notice)
		PROF_IMPL_STORE(notice->is_paused, pauses > 0);
}

void profi_following_post_stage(void)
{
	const struct profi_name *stage = notice && leader == getpid() ? stage_of(main_log()) : NULL;

	if (!stage)
		return;
	__atomic_fetch_add(&notice->version, 1, __ATOMIC_SEQ_CST);
	snprintf(notice->stage, sizeof notice->stage, "%s", stage->text);
	__atomic_fetch_add(&notice->version, 1, __ATOMIC_SEQ_CST);
}

void profi_following_post_pause(int change)
{
	pauses += change;
	if (notice && leader == getpid())
		PROF_IMPL_STORE(notice->is_paused, pauses > 0);
}

static void count_push(const struct profi_name *stage)
{
	struct pushes *pushes = all_pushes;

	while (pushes && pushes->stage != stage)
		pushes = pushes->next;
	if (!pushes && (pushes = profi_malloc(sizeof *pushes))) {
		*pushes = (struct pushes){all_pushes, stage, 0};
		__atomic_store_n(&all_pushes, pushes, __ATOMIC_RELEASE);
	}
	if (pushes)
		pushes->count++;
}

static void enter(const char *stage)
{
	if (has_pushed)
		prof_stage_pop();
	prof_stage_push(stage);
	has_pushed = true;
	followed = stage_of(main_log());
	if (followed)
		count_push(followed);
}

static void hold_pauses(int wanted)
{
	for (; held_pauses > wanted; held_pauses--)
		pauses -= prof_resume() == 0;
	for (; held_pauses < wanted; held_pauses++)
		pauses += prof_pause() == 0;
}

/* The worker's own events and stages are left as they are, until they have ended. */
static void follow_stage(void)
{
	uint32_t posted = __atomic_load_n(&notice->version, __ATOMIC_ACQUIRE);
	const struct profi_log *log = posted != version && posted % 2 == 0 ? main_log() : NULL;
	char stage[sizeof notice->stage];

	if (!log || profi_top(log)->event || stage_of(log) != followed)
		return;
	memcpy(stage, notice->stage, sizeof stage);
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	if (PROFI_LOAD(notice->version) != posted)
		return;
	version = posted;
	if (strcmp(stage, followed->text) != 0)
		enter(stage);
}

void profi_following_catch_up(void)
{
	if (!notice)
		return;
	hold_pauses(PROFI_LOAD(notice->is_paused));
	follow_stage();
}

void profi_following_join(const struct profi_mailbox *box, const char *stage)
{
	watch(box);
	version = box->version;
	held_pauses = pauses;
	has_pushed = false;
	if (notice)
		hold_pauses(PROFI_LOAD(notice->is_paused));
	if (stage)
		enter(stage);
	followed = stage_of(main_log());
}

void profi_following_uncount(struct profi_profile *profile)
{
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows) {
		union profi_value *values = row->values;

		if (row->kind != PROFI_ROW_STAGE)
			continue;
		for (const struct pushes *each = PROFI_LOAD(all_pushes); each; each = each->next)
			if (strcmp(profi_text(profile, row->stage), each->stage->text) == 0)
				values[PROFI_CALLS].count =
					profi_since(values[PROFI_CALLS].count, each->count);
		if (values[PROFI_CALLS].count)
			continue;
		values[PROFI_TIME].count =
			profi_since(values[PROFI_TIME].count, values[PROFI_SELF].count);
		values[PROFI_SELF].count = 0;
		values[PROFI_WALL].count = values[PROFI_RANK_TIME].count =
			profi_min(values[PROFI_WALL].count, values[PROFI_TIME].count);
	}
}

void profi_following_forget_pushes(void)
{
	for (struct pushes *each = all_pushes; each; each = each->next)
		each->count = 0;
}
