/* SPDX-License-Identifier: MIT */
/* PROF_MEMORY: a subscriber that reads resident memory at the begin and the end of each call. */
#include "base/resident.h"

#include "core/record/dispatch.h"
#include "core/state/problems.h"
#include "core/state/services.h"
#include "core/state/settings.h"

/* What an open call keeps. */
struct profi_memory_start {
	struct profi_memory_start *next; /* among those that are free */
	struct profi_memory memory;
	uint64_t inner_peak_bytes; /* of the calls nested in it */
	uint64_t resets;
};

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
	struct profi_memory_start *start = log->memory_starts;

	(void)unused;
	if (start)
		log->memory_starts = start->next;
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
	if (!node->event || !node->head.start_ticks || !node->hook_frame ||
	    !node->hook_frame->last_id)
		return NULL;
	return (struct profi_memory_start *)(uintptr_t)node->hook_frame->slots[hook_place];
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
	struct profi_memory_sums *sums = node->memory;
	struct profi_memory end;
	uint64_t peak_bytes;

	follow_reset(log, start);
	if (!start->memory.resident_bytes || !profi_memory_read(&end)) {
		note_unread();
		return;
	}
	if (!sums)
		sums = profi_arena_take(&log->arena, sizeof *sums);
	if (!sums) {
		profi_problem_no_memory(node->event->text);
		return;
	}
	peak_bytes = peak_of(start, &end);
	PROF_IMPL_STORE(sums->growth, sums->growth + (int64_t)end.resident_bytes -
					      (int64_t)start->memory.resident_bytes);
	PROF_IMPL_STORE(sums->peak, profi_max(sums->peak, peak_bytes));
	PROF_IMPL_STORE(node->memory, sums);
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
	start->next = log->memory_starts;
	log->memory_starts = start;
}

static void subscribe(void)
{
	static const struct prof_hooks hooks = {sizeof hooks, NULL, on_begin, on_end, NULL};
	uint64_t id;

	if (!profi_setting_is_on(PROFI_SET_MEMORY) || is_on)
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

const struct profi_service profi_memory_service = {.start = subscribe, .reset = reset};
