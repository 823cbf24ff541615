/* SPDX-License-Identifier: MIT */
#include "core/record/intervals.h"

#include "core/record/budget.h"
#include "core/record/end_call.h"
#include "core/record/sync.h"
#include "core/record/tree.h"
#include "core/state/lookup.h"

void profi_interval_begin(struct prof_impl_log *self, prof_event_t event,
			  struct profi_interval *interval)
{
	struct profi_log *log = profi_log_of(self);
	struct profi_name *name = profi_resolve(&profi_registry.events, event, NULL, 0);
	struct profi_node *node;

	*interval = (struct profi_interval){0};
	profi_log_sync(log);
	/* An event that is open already counts the time, as it would for a re-entry. */
	if (!name || log->paused || PROFI_LOAD(name->off) || profi_open_node(log, name->id))
		return;
	node = profi_tree_place(log, name);
	if (!node)
		return;
	__atomic_fetch_add(&log->tickets, 1, __ATOMIC_RELAXED);
	*interval = (struct profi_interval){log, node, profi_now()};
}

/* It goes on the stack for an instant, as a call that covers nothing and is covered in full. */
static void record(struct profi_log *log, struct profi_node *node, uint64_t start, uint64_t now)
{
	profi_budget_exempt(node);
	profi_node_move(node, profi_top(log), now);
	PROF_IMPL_STORE(node->head.child_ticks, profi_since(now, start));
	prof_impl_push(&log->head, &node->head, start);
	profi_end_call(log, node, now);
}

void profi_interval_end(struct prof_impl_log *self, struct profi_interval *interval)
{
	struct profi_log *log = profi_log_of(self);
	struct profi_node *node = interval->node;
	uint64_t start = interval->start_ticks;

	if (!interval->log)
		return;
	profi_log_sync(log);
	/* A reset or a fork restarts it, as it does an open call. */
	start = profi_max(start, PROFI_LOAD(profi_registry.begin_ticks));
	if (profi_open_node(log, node->event->id))
		node = NULL;
	else if (interval->log != log)
		node = profi_tree_place(log, node->event);
	if (node)
		record(log, node, start, profi_now());
	/* Release: the log may go to another thread once it has no tickets. */
	__atomic_fetch_sub(&interval->log->tickets, 1, __ATOMIC_RELEASE);
	*interval = (struct profi_interval){0};
}
