/* SPDX-License-Identifier: MIT */
/*
 * Work on a device. A ticket notes where a thread was when it enqueued the work, and any thread
 * charges the figures to those nodes later, under the lock.
 */
#ifndef PROFI_DEVICE_H
#define PROFI_DEVICE_H

#include "core/record/log.h"
#include "profile/profile.h"

int profi_device_record(const char *name, uint64_t start_ns, uint64_t end_ns, double flops,
			uint64_t bytes);

/* For modules; module.h says what they do. */
int profi_ticket_open(struct prof_impl_log *self, prof_event_t event, struct profi_ticket *ticket);
int profi_ticket_charge(const struct profi_ticket *ticket, const struct profi_device_work *work);
void profi_ticket_refund(const struct profi_ticket *ticket, const struct profi_device_work *work);
void profi_ticket_close(struct profi_ticket *ticket);

/* Adds a node's device figures, if it has any, to a row's. Needs the lock. */
void profi_device_to_values(const struct profi_device_sums *sums, union profi_value *values);

/* drains.c. Asks the modules for the work that has finished, or that will. No lock may be held. */
int profi_add_drain(profi_drain_fn drain);
int profi_drain(bool wait);
int profi_fence(void);

#endif
