/* SPDX-License-Identifier: MIT */
/*
 * The times from which shares are taken. Each is wall time summed over ranks, so threads that work
 * side by side count once. What was stored without wall times can only go by sums over threads.
 */
#ifndef PROFI_SHARES_H
#define PROFI_SHARES_H

#include "analysis/order.h"

/* The longest thread over the mean thread; 0 unless several ran side by side. */
double profi_thread_imbalance(const struct profi_order *order, const char *name,
			      const union profi_value *values, uint32_t flags);

/* How much of an event's time is threads that were in it at once; 0 unless it is an MPI call. */
uint64_t profi_mpi_overlap_ns(const struct profi_profile *profile, const struct profi_row *row);

/* Fills in the times of an order, which writers and findings need. Gives 0 or -ENOMEM. */
int profi_shares_find(struct profi_order *order);

/* An event's time with a thread in MPI, by its position in the order; 0 if that is unknown. */
uint64_t profi_event_mpi_ns(const struct profi_order *order, uint32_t event);
double profi_event_mpi_share(const struct profi_order *order, uint32_t event);

#endif
