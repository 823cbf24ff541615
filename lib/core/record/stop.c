/* SPDX-License-Identifier: MIT */
#include "core/record/stop.h"

#include "core/record/budget.h"
#include "core/record/cost.h"
#include "core/record/counts.h"
#include "core/record/dispatch.h"
#include "core/record/edges.h"
#include "core/record/end_call.h"
#include "core/record/misuse.h"
#include "core/record/orphans.h"
#include "core/record/same_name.h"
#include "core/record/samples.h"
#include "core/record/sync.h"
#include "core/state/lookup.h"

PROFI_IN_CALLER void end_hooks(struct profi_log *log, struct profi_node *node)
{
	/* A copy, since a callback may start the event again. */
	struct profi_hook_frame frame = *node->hook_frame;

	node->hook_frame->last_id = 0;
	profi_hooks_end(log, node->event, node, &frame);
}

PROFI_IN_CALLER void end_call(struct profi_log *log, struct profi_node *node, uint64_t now)
{
	if (PROF_IMPL_UNLIKELY(node->is_orphan))
		profi_orphan_release(log, node);
	profi_end_call(log, node, now);
	if (node->hook_frame && node->hook_frame->last_id)
		end_hooks(log, node);
}

__attribute__((noinline)) static void stop_closed(struct profi_log *log, prof_event_t event,
						  const char *file, int line)
{
	const struct profi_name *name = profi_resolve(&profi_registry.events, event, file, line);

	if (!name)
		return;
	if ((uint32_t)event < log->slot_count && log->slots[event].unrecorded)
		log->slots[event].unrecorded--;
	else if (log->slotless_starts)
		log->slotless_starts--;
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
	if (node->open_reentries) {
		PROF_IMPL_STORE(node->open_reentries, node->open_reentries - 1);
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
	if (!node || log->head.top != &node->head || node->open_reentries) {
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
		if (charges->role && node->counts)
			profi_sample_call(log, node->counts, charges,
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

/* This lies between a message's arrival and the reply, so the usual case takes a short way. */
void profi_stop_counted(struct prof_impl_log *self, prof_event_t event,
			struct profi_charges *charges, enum profi_count time)
{
	struct profi_node *node = profi_node_of(self->top),
			  *below = profi_node_of(node->head.below);
	struct profi_counts *own = node->counts, *stage = profi_stage_of(self->stage)->root.counts;
	struct profi_counts *outer = NULL;
	struct profi_timing timing;

	if ((uint32_t)event < prof_impl_gate(self) && node->head.key == (uint32_t)event)
		outer = below->counts;
	if (!outer || !own || !stage || !profi_time_call(self, &node->head, &timing)) {
		stop_counted_in_general(profi_log_of(self), event, charges, time);
		return;
	}
	prof_impl_add(&node->head.sequence, 1);
	prof_impl_add(&own->total[time], timing.ticks);
	prof_impl_add(&stage->total[time], timing.ticks);
	if (outer == stage) {
		add_charges(charges, own, stage, NULL);
	} else {
		add_charges(charges, own, stage, outer);
		prof_impl_add(&outer->open[time], timing.ticks);
		outer->marked |= charges->marked | 1U << time;
		below->head.key |= PROFI_KEY_COUNTS;
	}
	add_to_caller(charges, timing.ticks);
	if (charges->role)
		profi_sample_call(profi_log_of(self), own, charges, timing.ticks);
	profi_pop_call(self, &node->head, &timing);
}

__attribute__((noinline)) static const struct profi_name *
look_up(struct profi_log *log, const char *name, const char *file, int line)
{
	uint64_t begun = profi_stretch_begin(log);
	const struct profi_name *event = profi_register(&profi_registry.events, name, file, line);

	profi_stretch_end(log, begun);
	return event;
}

prof_event_t profi_stop_name(struct prof_impl_log *self, const char *name, const char *file,
			     int line)
{
	const struct profi_name *event = profi_node_of(self->top)->event;
	prof_event_t id;

	/* It is nearly always the innermost event. */
	if (!profi_is_named(profi_log_of(self), event, name))
		event = look_up(profi_log_of(self), name, file, line);
	if (!event)
		return 0;
	id = event->id;
	if (!prof_impl_try_stop(self, id))
		profi_stop(self, id, file, line);
	return id;
}

void profi_stop_skipped(struct profi_log *log, const struct profi_node *orphan)
{
	uint64_t group = profi_orphan_group(log, orphan);

	for (struct profi_node *node; (node = profi_orphans_end_one(log, group));) {
		if (node->hook_frame && node->hook_frame->last_id)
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
			log->slots[node->event->id].unrecorded += node->open_reentries + 1;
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
		log->slots[node->event->id].unrecorded += node->open_reentries + 1;
		PROF_IMPL_STORE(node->open_reentries, 0);
		end_call(log, node, profi_now());
	}
}
