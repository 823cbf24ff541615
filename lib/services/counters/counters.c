/* SPDX-License-Identifier: MIT */
#include "services/counters/counters.h"

#include <string.h>

#include "base/guard.h"
#include "base/list.h"
#include "core/record/dispatch.h"
#include "core/record/end_call.h"
#include "core/record/guests.h"
#include "core/record/hooks.h"
#include "core/record/sync.h"
#include "core/state/lookup.h"
#include "core/state/observer.h"

enum {
	NO_COUNTER = PROFI_MAX_COUNTERS
};

struct reading {
	struct reading *next;  /* among those that are free */
	struct reading *older; /* among all of the thread's */
	uint32_t valid;
	int64_t values[PROFI_MAX_COUNTERS];
};

struct profi_thread_counters {
	void *state;
	struct reading *free, *newest;
	struct reading cut;
	struct reading *arrival; /* at another thread's place */
	uint64_t resets;         /* the last that it has dealt with */

	/* With flops from a counter: its last value, and where the thread has been since. */
	uint32_t open_calls;
	bool has_flops;
	int64_t flops;
	struct prof_impl_stage *stage;
};

static const char **const names = profi_registry.counter_names;
static unsigned flops_counter = NO_COUNTER;
static uint32_t hook_place;

static struct profi_thread_counters *thread_of(const struct profi_log *log)
{
	return log ? log->hook_states[hook_place] : NULL;
}

void profi_counter_unavailable(unsigned counter, const char *why)
{
	profi_problem(PROFI_COUNTER_UNAVAILABLE, names[counter], NULL, 0, "%s", why);
}

static struct profi_thread_counters *counters_of(struct profi_log *log)
{
	struct profi_thread_counters *thread = thread_of(log);

	if (thread)
		return thread;
	log->hook_states[hook_place] = thread = profi_arena_take(&log->arena, sizeof *thread);
	if (thread)
		thread->resets = log->resets;
	else
		profi_problem_no_memory(names[0]);
	return thread;
}

/* A stage gets the flops between two readings if an event was open; no reading marks a pause. */
static void pass_flops_to_stage(struct profi_log *log, const struct reading *now)
{
	struct profi_thread_counters *thread = thread_of(log);
	bool is_valid = now->valid >> flops_counter & 1;

	if (is_valid && thread->has_flops && thread->open_calls &&
	    now->values[flops_counter] > thread->flops)
		prof_impl_add_real(
			&thread->stage->flops,
			(double)((uint64_t)now->values[flops_counter] - (uint64_t)thread->flops));
	thread->has_flops = is_valid;
	thread->flops = is_valid ? now->values[flops_counter] : 0;
	thread->stage = log->head.stage;
}

/* Inline, because each return after a system call of the source is mispredicted. */
PROFI_IN_CALLER void take_reading(struct profi_log *log, struct reading *reading)
{
	reading->valid = profi_counter_source.read(&thread_of(log)->state, reading->values);
	if (flops_counter != NO_COUNTER)
		pass_flops_to_stage(log, reading);
}

/* False if either reading lacks the counter, or it went back. */
static bool difference(const struct reading *start, const struct reading *end, unsigned counter,
		       uint64_t *amount)
{
	if (!((start->valid & end->valid) >> counter & 1) ||
	    end->values[counter] < start->values[counter])
		return false;
	*amount = (uint64_t)end->values[counter] - (uint64_t)start->values[counter];
	return true;
}

static struct reading *new_reading(struct profi_log *log)
{
	struct profi_thread_counters *thread = thread_of(log);
	struct reading *reading = thread->free;

	if (reading) {
		thread->free = reading->next;
		return reading;
	}
	reading = profi_arena_take(&log->arena, sizeof *reading);
	if (!reading) {
		profi_problem_no_memory(names[0]);
		return NULL;
	}
	reading->older = thread->newest;
	thread->newest = reading;
	return reading;
}

static void on_begin(const struct prof_hook_info *info, void *unused)
{
	struct profi_log *log = profi_hook_log(info);
	struct reading *start = counters_of(log) ? new_reading(log) : NULL;

	(void)unused;
	if (!start)
		return;
	*info->slot = (uintptr_t)start;
	take_reading(log, start);
	thread_of(log)->open_calls++;
}

static bool has_sums(struct profi_log *log, struct profi_node *node)
{
	if (!profi_extras(node)->counters &&
	    !profi_node_add_part(&log->arena, node, offsetof(struct profi_extras, counters),
				 profi_registry.counter_count * sizeof(struct profi_counter_sum)))
		profi_problem_no_memory(node->event->text);
	return profi_extras(node)->counters != NULL;
}

static void add_call(struct profi_log *log, struct profi_node *node, const struct reading *start,
		     const struct reading *end)
{
	if (!has_sums(log, node))
		return;
	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++) {
		uint64_t amount;

		if (difference(start, end, counter, &amount)) {
			prof_impl_add(&profi_extras(node)->counters[counter].value, amount);
			prof_impl_add(&profi_extras(node)->counters[counter].calls, 1);
			if (counter == flops_counter)
				profi_add_call_work(log, node, (double)amount, 0);
		} else if ((start->valid & end->valid) >> counter & 1) {
			profi_problem(PROFI_COUNTER_BACKWARDS, names[counter], NULL, 0,
				      "it wrapped or went back during a call, which is left out of "
				      "its count");
		}
	}
}

static void on_end(const struct prof_hook_info *info, void *unused)
{
	struct reading *start = (struct reading *)(uintptr_t)*info->slot, end;
	struct profi_log *log = profi_hook_log(info);

	(void)unused;
	if (!start)
		return;
	take_reading(log, &end);
	thread_of(log)->open_calls--;
	if (log->hooks.ending)
		add_call(log, log->hooks.ending, start, &end);
	start->next = thread_of(log)->free;
	thread_of(log)->free = start;
}

/* The calls are those of the thread whose place it is, so only the values are added. */
static void credit(struct profi_log *log, const struct reading *start, const struct reading *end)
{
	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++) {
		uint64_t amount;

		if (!difference(start, end, counter, &amount))
			continue;
		for (struct profi_node *node = log->guest->parent; node->event; node = node->parent)
			if (has_sums(log, node))
				prof_impl_add(&profi_extras(node)->counters[counter].value, amount);
		profi_place_credit(log, counter == flops_counter ? (double)amount : 0, 0);
	}
}

/* The whole stay counts like an open call, since the thread need have no events of its own. */
static void visits_place(struct profi_log *log, bool begins)
{
	PROFI_KEEP_ERRNO();
	struct profi_thread_counters *thread = counters_of(log);
	struct reading end;

	if (thread && begins && !log->paused) {
		thread->arrival = new_reading(log);
		if (thread->arrival) {
			take_reading(log, thread->arrival);
			thread->open_calls++;
		}
	} else if (thread && thread->arrival) {
		take_reading(log, &end);
		thread->open_calls--;
		credit(log, thread->arrival, &end);
		thread->arrival->next = thread->free;
		thread->free = thread->arrival;
		thread->arrival = NULL;
	}
}

static void on_stage(const struct prof_hook_info *info, void *unused)
{
	struct profi_log *log = profi_own_log();
	struct reading now;

	(void)info, (void)unused;
	if (flops_counter != NO_COUNTER && thread_of(log))
		take_reading(log, &now);
}

/* The thread's open calls count from here. */
static void after_reset(void)
{
	struct profi_log *log = profi_own_log();
	struct reading now;

	if (!thread_of(log) || !thread_of(log)->open_calls)
		return;
	thread_of(log)->has_flops = false;
	take_reading(log, &now);
	for (struct reading *start = thread_of(log)->newest; start; start = start->older) {
		start->valid = now.valid;
		memcpy(start->values, now.values,
		       profi_registry.counter_count * sizeof *now.values);
	}
	thread_of(log)->resets = PROFI_LOAD(profi_registry.resets);
}

/* A thread hears of a reset late, when what its counters were at that moment is past knowing. */
static void catch_up(struct profi_log *log)
{
	struct profi_thread_counters *thread = thread_of(log);

	if (!thread || thread->resets >= log->resets)
		return;
	thread->resets = log->resets;
	if (!thread->open_calls)
		return;
	thread->has_flops = false;
	for (struct reading *start = thread->newest; start; start = start->older)
		start->valid = 0;
	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++)
		profi_counter_unavailable(counter, "calls that were open at a prof_reset are left "
						   "out, as their thread could not read it then");
}

static void thread_ends(struct profi_log *log)
{
	if (thread_of(log) && thread_of(log)->state) {
		profi_counter_source.finish(thread_of(log)->state);
		thread_of(log)->state = NULL;
	}
}

static void after_fork(void)
{
	if (profi_own_log())
		profi_own_log()->hook_states[hook_place] = NULL;
}

/* Takes the reading at which the thread's open calls are cut. */
static void before_report(void)
{
	struct profi_log *log = profi_own_log();

	if (thread_of(log) && thread_of(log)->open_calls) {
		profi_log_sync(log);
		take_reading(log, &thread_of(log)->cut);
	}
}

/* That reading serves one snapshot. The one that a signal takes has none. */
static int collect(struct profi_profile *profile)
{
	(void)profile;
	if (thread_of(profi_own_log()))
		thread_of(profi_own_log())->cut.valid = 0;
	return 0;
}

/* Only the calling thread can read its counters, so only its open calls have any. */
static bool read_open(const struct profi_log *log, const struct profi_node *node, unsigned counter,
		      uint64_t *amount)
{
	const struct reading *start;

	if (log != profi_own_log() || !thread_of(log) || !node->head.start_ticks ||
	    !profi_extras(node)->hook_frame || !profi_extras(node)->hook_frame->last_id)
		return false;
	start = (const struct reading *)(uintptr_t)profi_extras(node)
			->hook_frame->slots[hook_place];
	return start && difference(start, &thread_of(log)->cut, counter, amount);
}

const char *profi_counters_check(const char *list)
{
	char item[PROFI_ITEM_SIZE];
	unsigned items = 0;

	if (!profi_list_fits(list))
		return "has a name that is too long";
	while (profi_list_next(&list, item))
		items++;
	/* One place is kept for the counter of flops. */
	return items < PROFI_MAX_COUNTERS ? NULL : "names more than 31 counters";
}

/* Its position, or NO_COUNTER. */
static unsigned add_counter(const char *text)
{
	const struct profi_name *name = profi_register(&profi_registry.texts, text, NULL, 0);
	unsigned counter = 0;

	if (!name)
		return NO_COUNTER;
	while (counter < profi_registry.counter_count && names[counter] != name->text)
		counter++;
	if (counter == profi_registry.counter_count)
		names[profi_registry.counter_count++] = name->text;
	return counter;
}

/* Only a reading shows whether a counter works. */
static void choose_flops(unsigned wanted)
{
	int64_t values[PROFI_MAX_COUNTERS];
	void *state = NULL;

	if (profi_counter_source.read(&state, values) >> wanted & 1) {
		flops_counter = wanted;
		profi_registry.flops_counter = 1U << wanted;
	} else {
		profi_problem(PROFI_COUNTER_UNAVAILABLE, "flops", NULL, 0,
			      "their counter cannot be read, so they come from PROF_FLOPS");
	}
	if (state)
		profi_counter_source.finish(state);
}

static const struct profi_observer observer = {
	.after_reset = after_reset,
	.before_report = before_report,
	.after_fork = after_fork,
	.collect = collect,
	.read_open = read_open,
	.catch_up = catch_up,
	.visits_place = visits_place,
	.thread_ends = thread_ends,
};

void profi_counters_start(const char *list, const char *flops)
{
	static const struct prof_hooks hooks = {sizeof hooks, NULL, on_begin, on_end, on_stage};
	unsigned wanted = NO_COUNTER;
	char item[PROFI_ITEM_SIZE];
	uint64_t id;

	while (profi_list_next(&list, item))
		add_counter(item);
	if (profi_list_next(&flops, item))
		wanted = add_counter(item);
	if (!profi_registry.counter_count)
		return;
	if (profi_subscribe(&hooks, &id)) {
		for (unsigned counter = 0; counter < profi_registry.counter_count; counter++)
			profi_counter_unavailable(counter, "every place for a subscriber is taken");
		return;
	}
	hook_place = profi_hooks_place(id);
	profi_observe(&observer);
	profi_counter_source.start(names, profi_registry.counter_count);
	if (wanted != NO_COUNTER)
		choose_flops(wanted);
}
