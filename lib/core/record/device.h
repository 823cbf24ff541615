/* SPDX-License-Identifier: MIT */
/*
 * Work on a device. A ticket notes where a thread was when it enqueued the work, and any thread
 * charges the figures to those nodes later, under the lock.
 */
#ifndef PROFI_DEVICE_H
#define PROFI_DEVICE_H

#include "core/record/log.h"
#include "core/state/problems.h"
#include "profile/profile.h"

#define PROFI_DEVICE_BAD_TIME PROFI_PROBLEM_KIND("device_bad_time")

/* One command, on the device's clock. With bytes it is a transfer. */
struct profi_device_work {
	uint64_t queued_ns;
	uint64_t start_ns;
	uint64_t end_ns;
	double flops;
	uint64_t bytes;
	const void *queue; /* whose clock it is; may be NULL */
};

/*
 * Where a thread was when it enqueued device work. A module keeps it, and never looks inside.
 *
 * ticket_open is called on that thread, and gives -EAGAIN during a pause. The rest may be called on
 * any: ticket_charge adds the work, or gives -ERANGE and a problem for times that cannot be right;
 * ticket_refund takes back what a charge added; ticket_close must come last, also for a ticket that
 * is all zero. An exited thread's memory is kept for as long as a ticket of its is open.
 */
struct profi_ticket {
	struct profi_log *log;
	struct profi_stage_log *stage;
	struct profi_node *innermost;
	struct profi_node **nodes;
	const struct profi_name *event;
	uint64_t resets;
	int64_t pid;
	uint64_t opened_ns; /* on CLOCK_MONOTONIC, if there is a timeline */
};

int profi_ticket_open(struct prof_impl_log *self, prof_event_t event, struct profi_ticket *ticket);
int profi_ticket_charge(const struct profi_ticket *ticket, const struct profi_device_work *work);
void profi_ticket_refund(const struct profi_ticket *ticket, const struct profi_device_work *work);
void profi_ticket_close(struct profi_ticket *ticket);

/* Adds a node's device figures, if it has any, to a row's. Needs the lock. */
void profi_device_to_values(const struct profi_device_sums *sums, union profi_value *values);

#endif
