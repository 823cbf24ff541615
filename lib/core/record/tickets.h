/* SPDX-License-Identifier: MIT */
/*
 * For modules: calls that a START and a STOP on top of the thread's stack cannot describe. A ticket
 * is the place in the tree that a call would take if it started now. Any thread may then use it to
 * record a whole call, or to charge device work.
 */
#ifndef PROFI_TICKETS_H
#define PROFI_TICKETS_H

#include "core/log/log.h"

/* A module keeps it, and never looks inside. All zero is one that records nothing. */
struct profi_ticket {
	struct profi_log *log;
	struct profi_stage_log *stage;
	struct profi_name *event;
	struct profi_node *own;       /* NULL if the event is off, or among the open ones already */
	struct profi_node *innermost; /* its own, or else the top of the stack */
	uint64_t resets;
	int64_t pid;

	/* For device work alone. */
	struct profi_node **nodes;
	uint64_t opened_ns; /* on CLOCK_MONOTONIC, if an observer hears calls */
};

/* Gives -EAGAIN during a pause. An exited thread's memory is kept while a ticket of its is open. */
int profi_ticket_open(struct prof_impl_log *self, prof_event_t event, struct profi_ticket *ticket);
void profi_ticket_close(struct profi_ticket *ticket);

/* Where the time of a whole call comes from. The last two have no self time, and take none away. */
enum profi_call_kind {
	PROFI_CALL_NESTED,      /* from the innermost open call */
	PROFI_CALL_OVERLAPPING, /* from no call, as it may have begun before them or elsewhere */
	PROFI_CALL_OF_WORKERS,  /* from other threads, during the innermost open call */
};

/*
 * Records a whole call that ends now, and took so many ticks of profi_read_clock(). It closes the
 * ticket. Hooks are not told. On another thread than the ticket's, the call goes under what is open
 * there.
 */
void profi_ticket_record(struct prof_impl_log *self, struct profi_ticket *ticket, uint64_t ticks,
			 enum profi_call_kind kind);
uint64_t profi_read_clock(void);

/* The same for the core, on a closed node of the calling thread's log. */
void profi_record_call(struct profi_log *log, struct profi_node *node, uint64_t ticks,
		       enum profi_call_kind kind);

#endif
