/* SPDX-License-Identifier: MIT */
#include "core/record/sync.h"

#include <string.h>

#include "base/guard.h"
#include "core/record/hooks.h"
#include "core/record/visits.h"
#include "core/state/observer.h"

/* All this fits in the first chunk of the log's arena. */
static bool furnish(struct profi_log *log)
{
	log->resets = profi_registry.resets;
	return profi_log_add_slots(log, 0) &&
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

/* Inline code does not ask whether an event is on; it only finds no node for one that is off. */
static void uncache_events_that_are_off(struct profi_log *log)
{
	for (uint32_t id = 1; id < log->slot_count; id++) {
		struct profi_node *node = profi_node_of(log->head.cache[id]);

		if (!node->event || !PROFI_LOAD(node->event->off))
			continue;
		if (node->head.start_ticks)
			node->head.key |= PROFI_KEY_SLOW;
		else
			log->head.cache[id] = &profi_no_node.head;
	}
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
		uncache_events_that_are_off(log);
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
		log->open_gate = log->slot_count;
		if (log->paused || log->is_watched || log->orphans || log->hooks.want_events ||
		    !profi_registry.clock.is_hardware)
			log->open_gate = 0;
		__atomic_store_n(&log->head.gate, log->open_gate, __ATOMIC_SEQ_CST);
		notices = __atomic_load_n(&profi_registry.notices, __ATOMIC_SEQ_CST);
	} while (notices != log->notices);
}
