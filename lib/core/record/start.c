/* SPDX-License-Identifier: MIT */
#include "core/record/start.h"

#include "core/record/budget.h"
#include "core/record/cost.h"
#include "core/record/dispatch.h"
#include "core/record/edges.h"
#include "core/record/same_name.h"
#include "core/record/stop.h"
#include "core/record/sync.h"
#include "core/record/tree.h"
#include "core/state/lookup.h"
#include "core/state/observer.h"

/* As prof_impl_add() does for wider fields. */
static inline void increment(uint32_t *field)
{
#if defined(__x86_64__) && !defined(__clang__)
	__asm__ __volatile__("inc{l} %0" : "+m"(*field));
#else
	PROF_IMPL_STORE(*field, *field + 1);
#endif
}

static inline void reenter(const struct profi_log *log, struct profi_node *node)
{
	node->head.key |= PROFI_KEY_SLOW;
	prof_impl_add(&node->open_reentries, 1);
	increment(&node->call_reentries);
	if (!log->paused && !PROFI_LOAD(node->event->off))
		prof_impl_add(&node->reentries, 1);
}

/* The caller reads the clock last, so that the call is not charged for any of this. */
static inline struct profi_node *prepare_call(struct profi_log *log, struct profi_name *event,
					      const char *file, int line)
{
	struct profi_node *last = profi_node_of(log->head.cache[event->id]), *node = last;

	if (node->head.below != log->head.top || node->head.stage != log->head.stage ||
	    profi_top(log)->is_orphan)
		node = profi_tree_node(log, event, file, line);
	if (node)
		log->head.cache[event->id] = &node->head;
	else
		log->slots[event->id].unrecorded++;
	if (profi_has_read_edges(event) && node) {
		profi_read_at_edge();
		node->head.key |= PROFI_KEY_SLOW;
	}
	if (node && node != last && last->event && !(node->head.key & PROFI_KEY_SLOW))
		last->head.successor = &node->head;
	if (PROF_IMPL_UNLIKELY(profi_has_budget(event)) && node)
		profi_budget_watch(log, node);
	if (PROF_IMPL_UNLIKELY(!last->event && profi_registry.forked))
		PROFI_TELL(child_starts, ());
	if (PROF_IMPL_UNLIKELY(log->timeline) && node)
		PROFI_TELL(begin, (log, node));
	return node;
}

static inline void open_call(struct profi_log *log, struct profi_node *node)
{
	prof_impl_push(&log->head, &node->head,
		       node->head.skips ? node->head.skips : profi_time_for(node));
}

static bool keep_hook_frame(struct profi_log *log, struct profi_node *node,
			    const struct profi_hook_frame *frame)
{
	if (!node->hook_frame)
		node->hook_frame = profi_arena_take(&log->arena, sizeof *frame);
	if (!node->hook_frame)
		return false;
	*node->hook_frame = *frame;
	node->head.key |= PROFI_KEY_SLOW;
	return true;
}

/* The callbacks may do anything to the log, even start this event, so they run first. */
__attribute__((noinline)) static struct profi_node *
prepare_with_hooks(struct profi_log *log, struct profi_name *event, const char *file, int line)
{
	struct profi_hook_frame frame;
	struct profi_node *node;

	profi_hooks_begin(log, event, &frame);
	profi_log_sync(log);
	node = profi_open_node(log, event->id);
	if (node)
		reenter(log, node);
	else
		node = prepare_call(log, event, file, line);
	if (node && keep_hook_frame(log, node, &frame))
		return node->head.start_ticks ? NULL : node;
	if (node)
		profi_problem(PROFI_OUT_OF_MEMORY, event->text, file, line,
			      "hooks were told of the end too early, for want of memory");
	if (node && !node->head.start_ticks)
		open_call(log, node);
	profi_hooks_end(log, event, NULL, &frame);
	return NULL;
}

/* To start it again is then a re-entry, which must not count its work twice. */
static bool is_open_at_place(const struct profi_log *log, const struct profi_name *event)
{
	for (const struct profi_node *node = log->guest; node; node = node->parent)
		if (node->event == event)
			return true;
	return false;
}

/* Gives the node to open, if that is left to do. */
static inline struct profi_node *prepare_start(struct profi_log *log, prof_event_t event,
					       const char *file, int line)
{
	struct profi_name *name;
	struct profi_node *node;

	profi_log_sync(log);
	node = profi_open_node(log, event);
	if (PROF_IMPL_UNLIKELY(node && node->is_orphan) &&
	    !profi_has_trait(node->event, PROFI_INTERLEAVES)) {
		profi_stop_skipped(log, node);
		profi_log_sync(log);
		node = profi_open_node(log, event);
	}
	if (node) {
		reenter(log, node);
		return NULL;
	}
	name = profi_names_at(&profi_registry.events, event);
	if (!name) {
		profi_resolve(&profi_registry.events, event, file, line);
	} else if ((uint32_t)event >= log->slot_count && !profi_log_add_slots(log, event)) {
		log->slotless_starts++;
		profi_problem_no_memory(name->text);
	} else if (log->paused || PROFI_LOAD(name->off) || is_open_at_place(log, name)) {
		log->slots[event].unrecorded++;
	} else if (log->hooks.want_events && !log->hooks.running) {
		return prepare_with_hooks(log, name, file, line);
	} else {
		return prepare_call(log, name, file, line);
	}
	return NULL;
}

__attribute__((noinline)) static prof_event_t
start_in_general(struct prof_impl_log *self, prof_event_t event, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	uint64_t begun = profi_stretch_begin(log);
	struct profi_node *node = prepare_start(log, event, file, line);

	profi_stretch_end(log, begun);
	if (node)
		open_call(log, node);
	return event;
}

/* A re-entry takes a short way. An open gate means that the log is up to date. */
prof_event_t profi_start(struct prof_impl_log *self, prof_event_t event, const char *file, int line)
{
	if ((uint32_t)event >= prof_impl_gate(self) || !self->cache[event]->start_ticks)
		return start_in_general(self, event, file, line);
	reenter(profi_log_of(self), profi_node_of(self->cache[event]));
	return event;
}

struct profi_name *profi_event_named(struct profi_log *log, const char *name, const char *file,
				     int line)
{
	struct profi_name *event = name ? profi_names_find(&profi_registry.events, name) : NULL;
	uint64_t begun;

	if (event)
		return event;
	begun = profi_rare_begin(log);
	event = profi_register(&profi_registry.events, name, file, line);
	profi_rare_end(log, begun);
	return event;
}

/* Looks the name up, and remembers that it came after the one before. */
__attribute__((noinline)) static const struct profi_name *
learn_name(struct profi_log *log, const char *name, const char *file, int line)
{
	uint64_t begun = profi_stretch_begin(log);
	const struct profi_name *event = profi_event_named(log, name, file, line);
	struct profi_slot *last = &log->slots[log->last_named];

	/* A wrong guess costs more than none, so it takes twice in a row. */
	last->guess = event && last->follower == event->id ? event : NULL;
	last->follower = event ? event->id : 0;
	profi_stretch_end(log, begun);
	return event;
}

/* Programs go through their names in the same order again and again, so a guess saves the hash. */
prof_event_t profi_start_name(struct prof_impl_log *self, const char *name, const char *file,
			      int line)
{
	struct profi_log *log = profi_log_of(self);
	const struct profi_name *event = log->slots[log->last_named].guess;
	prof_event_t id;

	if (!profi_is_named(log, event, name))
		event = learn_name(log, name, file, line);
	if (!event)
		return 0;
	id = event->id;
	if ((uint32_t)id < log->slot_count)
		log->last_named = id;
	if (!prof_impl_try_start(self, id))
		profi_start(self, id, file, line);
	return id;
}
