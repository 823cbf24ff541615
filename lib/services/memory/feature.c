/* SPDX-License-Identifier: MIT */
/* PROF_MEMORY: a subscriber that reads resident memory at the begin and the end of each call. */
#include "base/process/resident.h"

#include "base/values.h"
#include "core/record/counts.h"
#include "core/record/dispatch.h"
#include "core/record/hooks.h"
#include "core/state/feature.h"
#include "core/state/problems.h"

/* What an open call keeps. */
struct profi_memory_start {
	struct profi_memory_start
		*next; /* among those that are free, which the log's state leads to */
	struct profi_memory memory;
	uint64_t inner_peak_bytes; /* of the calls nested in it */
	uint64_t resets;
};

static struct profi_setting setting = PROFI_SETTING(
	"memory", "PROF_MEMORY", "0", profi_check_boolean,
	"1 measures resident memory at each START and STOP", .is_fixed_at_start = true);

static bool is_on;
static uint32_t hook_place;
static struct profi_memory at_reset; /* under the lock; all 0 if it could not be read */

static void note_unread(void)
{
	profi_problem(PROFI_UNSAMPLED, "memory", NULL, 0,
		      "/proc/self/status could not be read, so calls are left out of its figures");
}

static void on_begin(const struct prof_hook_info *info, void *unused)
{
	struct profi_log *log = profi_hook_log(info);
	struct profi_memory_start *start = log->hook_states[hook_place];

	(void)unused;
	if (start)
		log->hook_states[hook_place] = start->next;
	else
		start = profi_arena_take(&log->arena, sizeof *start);
	if (!start) {
		profi_problem_no_memory(info->name);
		return;
	}
	*start = (struct profi_memory_start){.resets = log->resets};
	*info->slot = (uintptr_t)start;
	profi_memory_read(&start->memory);
}

static struct profi_memory_start *start_of_open(const struct profi_node *node)
{
	if (!node->event || !node->head.start_ticks || !profi_extras(node)->hook_frame ||
	    !profi_extras(node)->hook_frame->last_id)
		return NULL;
	return (struct profi_memory_start *)(uintptr_t)profi_extras(node)
		->hook_frame->slots[hook_place];
}

/* A call that was open at a reset counts from there. */
static void follow_reset(const struct profi_log *log, struct profi_memory_start *start)
{
	if (start->resets == log->resets)
		return;
	profi_lock();
	*start = (struct profi_memory_start){.memory = at_reset, .resets = log->resets};
	profi_unlock();
}

/* The kernel's high-water mark tells of the time between two readings only if it rose then. */
static uint64_t peak_of(const struct profi_memory_start *start, const struct profi_memory *end)
{
	uint64_t seen =
		end->peak_bytes > start->memory.peak_bytes ? end->peak_bytes : end->resident_bytes;

	return profi_max(seen, profi_max(start->memory.resident_bytes, start->inner_peak_bytes));
}

static void add_call(struct profi_log *log, struct profi_node *node,
		     struct profi_memory_start *start)
{
	struct profi_memory_start *outer = start_of_open(node->parent);
	struct profi_memory end;
	uint64_t peak_bytes;

	follow_reset(log, start);
	if (!start->memory.resident_bytes || !profi_memory_read(&end)) {
		note_unread();
		return;
	}
	peak_bytes = peak_of(start, &end);
	if (profi_node_add(log, node, PROFI_NODE_MEMORY_GROWTH,
			   (int64_t)end.resident_bytes - (int64_t)start->memory.resident_bytes))
		profi_node_add(log, node, PROFI_NODE_MEMORY_PEAK, (int64_t)peak_bytes);
	if (outer) {
		follow_reset(log, outer);
		outer->inner_peak_bytes = profi_max(outer->inner_peak_bytes, peak_bytes);
	}
}

static void on_end(const struct prof_hook_info *info, void *unused)
{
	struct profi_memory_start *start = (struct profi_memory_start *)(uintptr_t)*info->slot;
	struct profi_log *log = profi_hook_log(info);

	(void)unused;
	if (!start)
		return;
	if (log->hooks.ending)
		add_call(log, log->hooks.ending, start);
	start->next = log->hook_states[hook_place];
	log->hook_states[hook_place] = start;
}

static void subscribe(void)
{
	static const struct prof_hooks hooks = {sizeof hooks, NULL, on_begin, on_end, NULL};
	uint64_t id;

	if (!profi_setting_is_on(&setting) || is_on)
		return;
	is_on = profi_subscribe(&hooks, &id) == 0;
	if (is_on)
		hook_place = profi_hooks_place(id);
	else
		profi_problem(PROFI_UNSAMPLED, "memory", NULL, 0,
			      "every place for a subscriber is taken");
}

static void reset(void)
{
	if (is_on)
		profi_memory_read(&at_reset);
}

static const struct profi_observer observer = {
	.start = subscribe,
	.leave_parent = profi_memory_leave_parent,
	.reset = reset,
};

const struct profi_feature profi_memory_feature = {
	.settings = PROFI_SETTINGS(&setting),
	.observer = &observer,
};
