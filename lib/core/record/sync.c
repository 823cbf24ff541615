/* SPDX-License-Identifier: MIT */
#include "core/record/sync.h"

#include <string.h>

#include "base/guard.h"
#include "core/log/buckets.h"
#include "core/log/cache.h"
#include "core/record/edges.h"
#include "core/record/hooks.h"
#include "core/record/orphans.h"
#include "core/record/progress.h"
#include "core/record/samples.h"
#include "core/record/visits.h"
#include "core/state/observer.h"
#include "profile/profile.h"

static void restart_counts(struct profi_counts *counts)
{
	*counts = (struct profi_counts){.newest_sampling = counts->newest_sampling};
	for (struct profi_wait_log *each = counts->newest_sampling; each; each = each->older)
		profi_wait_log_restart(each);
}

static void restart_extras(struct profi_extras *extras)
{
	extras->earlier_reentries = 0;
	if (extras->sharing) {
		memset(extras->sharing->overlaps, 0, sizeof extras->sharing->overlaps);
		extras->sharing->refused_ticks = 0;
		extras->sharing->is_listed = false;
		extras->sharing->told_ticks = extras->sharing->since_ticks = 0;
	}
	if (extras->counts)
		restart_counts(extras->counts);
	if (extras->device)
		*extras->device = (struct profi_device_sums){0};
	if (extras->estimate)
		*extras->estimate =
			(struct profi_estimate){.is_exempt = extras->estimate->is_exempt};
	if (extras->figures)
		memset(extras->figures->values, 0, sizeof extras->figures->values);
	if (extras->figures && extras->figures->progress)
		*extras->figures->progress = (struct profi_progress){0};
	if (extras->counters)
		memset(extras->counters, 0,
		       profi_registry.counter_count * sizeof *extras->counters);
}

static void restart_stage(struct profi_stage_log *stage)
{
	stage->head = (struct prof_impl_stage){0};
	stage->pushes = stage->covered_ticks = 0;
	if (stage->device)
		*stage->device = (struct profi_device_sums){0};
	stage->first_ticks = stage->root.head.start_ticks;
}

static void restart(struct profi_node *node, uint64_t restart_ticks)
{
	struct prof_impl_node *head = &node->head;

	if (head->start_ticks)
		head->start_ticks = restart_ticks;
	head->child_ticks = head->total_ticks = head->self_ticks = head->max_ticks = 0;
	head->min_ticks = UINT64_MAX;
	head->sequence = head->squares[0] = head->squares[1] = 0;
	head->open_flops = head->open_bytes = head->reentries = node->moved_ticks = 0;
	node->is_partial = false;
	if (profi_extras(node)->sharing)
		head->due_ticks = 0;
	else if (node->event)
		head->due_ticks = PROFI_LEAST_STEP_TICKS;
	if (head->key & PROFI_KEY_ESTIMATED)
		head->key ^= PROFI_KEY_ESTIMATED | PROFI_KEY_BUDGETED;
	head->skips = 0;
	profi_buckets_empty(node);
	if (node->work)
		*node->work = (struct profi_work){.zeroings_done = UINT32_MAX};
	if (node->extras)
		restart_extras(node->extras);
	if (!node->parent)
		restart_stage(profi_stage_of(node->stage));
}

void profi_log_clear(struct profi_log *log, uint64_t restart_ticks)
{
	profi_clear_used(log, restart, restart_ticks);
	profi_void_permits(log);
	for (uint32_t i = 0; i < log->tallies.capacity; i++)
		log->tallies.slots[i] = (struct profi_tally){0};
	log->tallies.count = log->tallies.peers = 0;
	log->has_folded = false;
	log->listed = NULL;
	log->cost.ticks = 0;
	profi_orphans_restart(log);
	/* Last: until then, a reader takes the whole log as void. */
	PROF_IMPL_STORE(log->resets, profi_registry.resets);
}

void profi_log_abandon_calls(struct profi_log *log)
{
	for (struct profi_node *node = profi_top(log); node->event; node = profi_top(log)) {
		profi_excuse_stops(log, node->event->id, profi_drop_reentries(node));
		log->head.top = node->head.below;
		node->head.below = &node->parent->head;
		node->head.key = (uint32_t)node->event->id;
		node->head.skips = 0;
		node->head.start_ticks = 0;
		if (profi_extras(node)->hook_frame)
			profi_extras(node)->hook_frame->last_id = 0;
		if (node->is_orphan)
			profi_orphan_release(log, node);
	}
	/* With a live file, the sharing of an idle node may hold what the parent has done since. */
	log->used.is_whole = false;
	profi_void_permits(log);
}

/* All this fits in the first chunk of the log's arena. */
static bool furnish(struct profi_log *log)
{
	log->names = &profi_registry.events;
	log->resets = profi_registry.resets;
	return profi_cache_create(log) &&
	       profi_stage_enter(log, profi_names_at(&profi_registry.stages, PROFI_MAIN_STAGE));
}

struct profi_log *profi_log_create(void)
{
	struct profi_arena arena = {0};
	struct profi_log *log = profi_arena_take(&arena, sizeof *log);

	if (!log)
		return NULL;
	log->arena = arena;
	if (!furnish(log))
		return NULL;
	log->next = profi_registry.logs;
	PROFI_TELL(new_log, (log));
	__atomic_store_n(&profi_registry.logs, log, __ATOMIC_SEQ_CST);
	return log;
}

void profi_log_renew(struct profi_log *log)
{
	/* Not the gate, which other threads close without the lock. */
	const size_t first = offsetof(struct profi_log, head.cache);

	profi_arena_empty(&log->arena, sizeof *log);
	memset((char *)log + first, 0, offsetof(struct profi_log, arena) - first);
	furnish(log);
}

/* Inline code does not ask whether an event is on, or whether its edges are read. */
static void follow_switches(struct profi_log *log)
{
	profi_void_permits(log);
	for (struct profi_node *node = profi_top(log); node->event; node = profi_below(node))
		if (profi_has_read_edges(node->event))
			node->head.key |= PROFI_KEY_SLOW;
}

/* For a thread that records after it was taken to have exited, from a late destructor. */
static void revive(struct profi_log *log)
{
	PROFI_GUARDED();

	profi_lock();
	PROF_IMPL_STORE(log->exited, false);
	profi_unlock();
	profi_set_own_log(log);
}

/* False if some of it has to wait. */
static bool follow_registry(struct profi_log *log)
{
	uint64_t switches = PROFI_LOAD(profi_registry.switches);

	if (log->exited)
		revive(log);
	if (log->resets != PROFI_LOAD(profi_registry.resets)) {
		profi_lock();
		profi_log_clear(log, profi_registry.begin_ticks);
		profi_unlock();
	}
	if (log->switches != switches) {
		log->switches = switches;
		follow_switches(log);
	}
	log->paused = PROFI_LOAD(profi_registry.pause_depth) != 0;
	if (profi_stage_of(log->head.stage)->name != profi_stage_wanted(log))
		profi_stage_settle(log);
	PROFI_TELL(catch_up, (log));
	return profi_hooks_refresh(&log->hooks);
}

void profi_log_catch_up(struct profi_log *log)
{
	uint64_t notices = __atomic_load_n(&profi_registry.notices, __ATOMIC_SEQ_CST);

	do {
		log->notices = notices;
		if (!follow_registry(log)) {
			profi_log_fall_behind(log);
			return;
		}
		log->open_gate = log->stage_gate;
		if (log->paused || log->is_watched || log->orphans || log->hooks.want_events ||
		    !profi_registry.clock.is_hardware)
			log->open_gate = 0;
		__atomic_store_n(&log->head.gate, log->open_gate, __ATOMIC_SEQ_CST);
		notices = __atomic_load_n(&profi_registry.notices, __ATOMIC_SEQ_CST);
	} while (notices != log->notices);
}
