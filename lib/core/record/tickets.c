/* SPDX-License-Identifier: MIT */
#include "core/record/tickets.h"

#include <errno.h>
#include <stdlib.h>

#include "core/log/cache.h"
#include "core/record/budget.h"
#include "core/record/end_call.h"
#include "core/record/sync.h"
#include "core/record/tree.h"
#include "core/record/wall.h"
#include "core/state/lookup.h"

int profi_ticket_open(struct prof_impl_log *self, prof_event_t event, struct profi_ticket *ticket)
{
	struct profi_log *log = profi_log_of(self);
	struct profi_name *name = profi_resolve(&profi_registry.events, event, NULL, 0);
	struct profi_node *own = NULL;

	*ticket = (struct profi_ticket){0};
	profi_log_sync(log);
	if (!name || log->paused)
		return name ? -EAGAIN : -EINVAL;
	/* An event that is open already counts the time, as it would for a re-entry. */
	if (!profi_is_off(name) && !profi_open_node(log, event))
		own = profi_tree_place(log, name);
	*ticket = (struct profi_ticket){.log = log,
					.stage = profi_stage_of(self->stage),
					.event = name,
					.own = own,
					.innermost = own ? own : profi_top(log),
					.resets = log->resets,
					.pid = profi_registry.pid};
	__atomic_fetch_add(&log->tickets, 1, __ATOMIC_RELAXED);
	return 0;
}

/*
 * With a live file, a log from before a fork may be the parent's very memory, and another thread's
 * is copied under the lock when that thread forks.
 */
void profi_ticket_close(struct profi_ticket *ticket)
{
	if (ticket->log && ticket->pid == profi_registry.pid) {
		bool is_foreign = ticket->log != profi_own_log();

		if (is_foreign)
			profi_lock();
		__atomic_fetch_sub(&ticket->log->tickets, 1, __ATOMIC_RELAXED);
		if (is_foreign)
			profi_unlock();
	}
	free(ticket->nodes);
	*ticket = (struct profi_ticket){0};
}

uint64_t profi_read_clock(void)
{
	return profi_now();
}

/* The call goes on the stack for an instant, and ends there like any other. */
void profi_record_call(struct profi_log *log, struct profi_node *node, uint64_t ticks,
		       enum profi_call_kind kind)
{
	struct profi_node *top = profi_top(log);
	uint64_t now = profi_now();
	/* A reset or a fork restarts it, as it does an open call. */
	uint64_t start = profi_max(profi_since(now, ticks), PROFI_LOAD(profi_registry.begin_ticks));

	if (kind == PROFI_CALL_OVERLAPPING)
		profi_wall_watch_overlapping(log, node);
	else
		start = profi_max(start, top->head.start_ticks);
	profi_budget_exempt(node);
	if (kind != PROFI_CALL_NESTED) {
		profi_before_leaving(log);
		/* As if it had come to lie here only now, and nested calls had taken all its time.
		 */
		profi_node_move(node, top, now);
		PROF_IMPL_STORE(node->head.child_ticks, profi_since(now, start));
	} else if (node->parent != top) {
		profi_node_move(node, top, 0);
	}
	if (kind == PROFI_CALL_OF_WORKERS)
		PROF_IMPL_STORE(node->is_grafted, true);
	prof_impl_push(&log->head, &node->head, start);
	profi_end_call(log, node, profi_max(now, start));
}

void profi_ticket_record(struct prof_impl_log *self, struct profi_ticket *ticket, uint64_t ticks,
			 enum profi_call_kind kind)
{
	struct profi_log *log = profi_log_of(self);
	struct profi_node *node = ticket->own;

	if (node) {
		profi_log_sync(log);
		if (profi_open_node(log, ticket->event->id))
			node = NULL;
		else if (ticket->log != log)
			node = profi_tree_place(log, ticket->event);
	}
	if (node)
		profi_record_call(log, node, ticks, kind);
	profi_ticket_close(ticket);
}
