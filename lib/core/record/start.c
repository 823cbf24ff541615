/* SPDX-License-Identifier: MIT */
#include "core/record/start.h"

#include "core/log/cache.h"
#include "core/record/budget.h"
#include "core/record/cost.h"
#include "core/record/dispatch.h"
#include "core/record/edges.h"
#include "core/record/stop.h"
#include "core/record/sync.h"
#include "core/record/tree.h"
#include "core/state/lookup.h"
#include "core/state/observer.h"

static inline void reenter(struct profi_log *log, struct profi_node *node)
{
	node->head.key += PROF_IMPL_KEY_REENTRY;
	if (!log->paused && !profi_is_off(node->event))
		prof_impl_add(&node->head.reentries, 1);
	profi_touch(log, node);
}

static bool may_start_inline(const struct profi_node *node)
{
	return !node->is_folded && !profi_extras(node)->fallback &&
	       !profi_has_read_edges(node->event);
}

/* The caller reads the clock last, so that the call is not charged for any of this. */
static inline struct profi_node *prepare_call(struct profi_log *log, struct profi_name *event,
					      const char *file, int line)
{
	struct profi_node *last = profi_cached(&log->head, event->id), *node = last;
	bool is_known = last && profi_is_permitted(log, last);

	if (!is_known || node->head.below != log->head.top || profi_top(log)->is_orphan)
		node = profi_tree_node(log, event, file, line);
	if (!node) {
		profi_excuse_stops(log, event->id, 1);
		return NULL;
	}
	if (profi_has_read_edges(event)) {
		profi_read_at_edge();
		node->head.key |= PROFI_KEY_SLOW;
	}
	if (last && node != last)
		last->successor = node;
	if (PROF_IMPL_UNLIKELY(profi_has_budget(event)))
		profi_budget_watch(log, node);
	profi_permit(log, node, may_start_inline(node));
	profi_cache_put(log, node);
	if (PROF_IMPL_UNLIKELY(!is_known && profi_registry.forked))
		PROFI_TELL(child_starts, ());
	if (PROF_IMPL_UNLIKELY(log->timeline))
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
	struct profi_hook_frame *kept = PROFI_NEED(&log->arena, node, hook_frame);

	if (!kept)
		return false;
	*kept = *frame;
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
	} else if (log->paused || profi_is_off(name) || is_open_at_place(log, name)) {
		profi_excuse_stops(log, event, 1);
	} else if (log->hooks.want_events && !log->hooks.running) {
		return prepare_with_hooks(log, name, file, line);
	} else {
		return prepare_call(log, name, file, line);
	}
	return NULL;
}

prof_event_t profi_start(struct prof_impl_log *self, prof_event_t event, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	uint64_t begun = profi_stretch_begin(log);
	struct profi_node *node = prepare_start(log, event, file, line);

	profi_stretch_end(log, begun);
	if (node)
		open_call(log, node);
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
prof_event_t profi_look_up(struct prof_impl_log *self, const char *name, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	uint64_t begun = profi_stretch_begin(log);
	const struct profi_name *event = profi_event_named(log, name, file, line);

	profi_stretch_end(log, begun);
	return event ? event->id : 0;
}
