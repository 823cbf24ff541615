/* SPDX-License-Identifier: MIT */
/*
 * Work on a device. A ticket notes where a thread was when it enqueued the work, and any thread
 * charges the figures to those nodes later, under the lock.
 */
#ifndef PROFI_DEVICE_H
#define PROFI_DEVICE_H

#include "core/record/tickets.h"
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

/* As profi_ticket_open(), and makes room for the figures, which only the log's own thread can. */
int profi_device_open(struct prof_impl_log *self, prof_event_t event, struct profi_ticket *ticket);

/* Gives -ERANGE, and a problem, for times that cannot be right. A refund takes a charge back. */
int profi_device_charge(const struct profi_ticket *ticket, const struct profi_device_work *work);
void profi_device_refund(const struct profi_ticket *ticket, const struct profi_device_work *work);

/* Adds a node's device figures, if it has any, to a row's. Needs the lock. */
void profi_device_to_values(const struct profi_device_sums *sums, union profi_value *values);

#endif
