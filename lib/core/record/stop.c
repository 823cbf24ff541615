/* SPDX-License-Identifier: MIT */
#include "core/record/stop.h"

#include "core/log/cache.h"
#include "core/log/usual_stop.h"
#include "core/record/budget.h"
#include "core/record/cost.h"
#include "core/record/counts.h"
#include "core/record/dispatch.h"
#include "core/record/edges.h"
#include "core/record/end_call.h"
#include "core/record/misuse.h"
#include "core/record/orphans.h"
#include "core/record/samples.h"
#include "core/record/sync.h"
#include "core/state/lookup.h"

PROFI_IN_CALLER void end_hooks(struct profi_log *log, struct profi_node *node)
{
	/* A copy, since a callback may start the event again. */
	struct profi_hook_frame frame = *profi_extras(node)->hook_frame;

	profi_extras(node)->hook_frame->last_id = 0;
	profi_hooks_end(log, node->event, node, &frame);
	profi_touch(log, node);
}

PROFI_IN_CALLER void end_call(struct profi_log *log, struct profi_node *node, uint64_t now)
{
	if (PROF_IMPL_UNLIKELY(node->is_orphan))
		profi_orphan_release(log, node);
	profi_end_call(log, node, now);
	if (profi_extras(node)->hook_frame && profi_extras(node)->hook_frame->last_id)
		end_hooks(log, node);
}

__attribute__((noinline)) static void stop_closed(struct profi_log *log, prof_event_t event,
						  const char *file, int line)
{
	const struct profi_name *name = profi_resolve(&profi_registry.events, event, file, line);
	struct profi_exceptions *exceptions = profi_find_exceptions(log, event);

	if (!name)
		return;
	if (exceptions && exceptions->unrecorded)
		exceptions->unrecorded--;
	else if (log->unrecorded)
		log->unrecorded--;
	else
		profi_report_stray_stop(name, file, line);
}

void profi_stop(struct prof_impl_log *self, prof_event_t event, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	struct profi_node *node;
	uint64_t now, begun;
	bool overlaps;

	profi_log_sync(log);
	node = profi_open_node(log, event);
	if (!node) {
		begun = profi_stretch_begin(log);
		stop_closed(log, event, file, line);
		profi_stretch_end(log, begun);
		return;
	}
	if (profi_open_reentries(node)) {
		node->head.key = profi_without_reentry(node->head.key);
		return;
	}
	if (profi_has_read_edges(node->event))
		profi_read_at_edge();
	overlaps = log->head.top != &node->head;
	now = overlaps || !node->head.skips ? profi_time_for(node) : 0;
	begun = profi_stretch_begin(log);
	if (overlaps)
		profi_orphans_adopt(log, node, now);
	end_call(log, node, now);
	if (overlaps)
		profi_report_overlap(log, node, file, line);
	profi_stretch_end(log, begun);
}

static inline void add_to_caller(const struct profi_charges *charges, uint64_t ticks)
{
	const uint32_t of_bytes = 1U << PROFI_COUNT_BYTES_SENT | 1U << PROFI_COUNT_BYTES_RECEIVED |
				  1U << PROFI_COUNT_COLLECTIVE_BYTES;

	if (PROF_IMPL_LIKELY(!charges->caller))
		return;
	prof_impl_add(&charges->caller->calls, 1);
	prof_impl_add(&charges->caller->ticks, ticks);
	for (uint32_t left = charges->marked & of_bytes; left; left &= left - 1)
		prof_impl_add(&charges->caller->bytes, charges->amounts[__builtin_ctz(left)]);
}

struct profi_caller *profi_new_caller(struct prof_impl_log *self, uintptr_t return_address)
{
	PROFI_EACH_OBSERVER (observer, new_caller)
		return observer->new_caller(profi_log_of(self), return_address);
	return NULL;
}

__attribute__((noinline)) static void stop_counted_in_general(struct profi_log *log,
							      prof_event_t event,
							      const struct profi_charges *charges,
							      enum profi_count time)
{
	struct profi_node *node;
	uint64_t now, begun;

	profi_log_sync(log);
	for (enum profi_count id = 0; id < PROFI_COUNT_KINDS && !log->paused; id++)
		if (charges->marked >> id & 1)
			profi_counts_add(log, id, charges->amounts[id]);
	node = profi_open_node(log, event);
	if (!node || log->head.top != &node->head || profi_open_reentries(node)) {
		if (event)
			profi_stop(&log->head, event, NULL, 0);
		return;
	}
	now = profi_now();
	begun = profi_stretch_begin(log);
	if (!node->head.skips) {
		profi_budget_exempt(node);
		profi_counts_add(log, time, profi_since(now, node->head.start_ticks));
		add_to_caller(charges, profi_since(now, node->head.start_ticks));
		if (charges->role && profi_extras(node)->counts)
			profi_sample_call(log, profi_extras(node)->counts, charges,
					  profi_since(now, node->head.start_ticks));
	}
	end_call(log, node, now);
	profi_stretch_end(log, begun);
}

static inline __attribute__((always_inline)) void add_charges(const struct profi_charges *charges,
							      struct profi_counts *own,
							      struct profi_counts *stage,
							      struct profi_counts *outer)
{
	for (uint32_t left = charges->marked; left; left &= left - 1) {
		size_t id = (size_t)__builtin_ctzl(left);
		uint64_t amount = charges->amounts[id];

		prof_impl_add(&own->total[id], amount);
		prof_impl_add(&stage->total[id], amount);
		if (outer)
			prof_impl_add(&outer->open[id], amount);
	}
}

static inline bool has_counts(const struct profi_node *node, struct profi_counts **counts)
{
	*counts = PROF_IMPL_LIKELY(node->extras) ? node->extras->counts : NULL;
	return PROF_IMPL_LIKELY(*counts);
}

/* This lies between a message's arrival and the reply, so the usual case takes a short way. */
void profi_stop_counted(struct prof_impl_log *self, prof_event_t event,
			struct profi_charges *charges, enum profi_count time)
{
	struct profi_node *node = profi_node_of(self->top);
	struct profi_counts *own, *stage, *outer;
	struct profi_timing timing;

	if (prof_impl_is_closed(self) || node->head.key != (uint32_t)event ||
	    !has_counts(node, &own) || !has_counts(&profi_stage_of(self->stage)->root, &stage) ||
	    !has_counts(profi_node_of(node->head.below), &outer) ||
	    !profi_time_call(self, &node->head, &timing)) {
		stop_counted_in_general(profi_log_of(self), event, charges, time);
		return;
	}
	prof_impl_add(&own->total[time], timing.ticks);
	prof_impl_add(&stage->total[time], timing.ticks);
	if (outer == stage) {
		add_charges(charges, own, stage, NULL);
	} else {
		prof_impl_add(&outer->open[time], timing.ticks);
		outer->marked |= charges->marked | 1U << time;
		add_charges(charges, own, stage, outer);
		node->head.below->key |= PROFI_KEY_COUNTS;
	}
	add_to_caller(charges, timing.ticks);
	profi_pop_call(self, &node->head, &timing);
	if (charges->role)
		profi_sample_call(profi_log_of(self), own, charges, timing.ticks);
}

void profi_stop_skipped(struct profi_log *log, const struct profi_node *orphan)
{
	uint64_t group = profi_orphan_group(log, orphan);

	for (struct profi_node *node; (node = profi_orphans_end_one(log, group));) {
		if (profi_extras(node)->hook_frame && profi_extras(node)->hook_frame->last_id)
			end_hooks(log, node);
		profi_report_skipped_stop(node);
	}
}

void profi_stop_orphans(struct profi_log *log)
{
	struct profi_node *node;

	profi_log_sync(log);
	/* A destructor that runs later may yet come with the STOPs. */
	for (node = profi_top(log); node->event; node = profi_below(node))
		if (node->is_orphan)
			profi_excuse_stops(log, node->event->id, profi_open_reentries(node) + 1);
	while (log->orphans) {
		for (node = profi_top(log); !node->is_orphan;)
			node = profi_below(node);
		profi_stop_skipped(log, node);
	}
}

void profi_stop_all(struct profi_log *log)
{
	for (struct profi_node *node = profi_top(log); node->event; node = profi_top(log)) {
		/* A destructor that runs later may yet come with the STOPs. */
		profi_excuse_stops(log, node->event->id, profi_drop_reentries(node));
		end_call(log, node, profi_now());
	}
}
