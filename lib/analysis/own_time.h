/* SPDX-License-Identifier: MIT */
/* The part of a wall time that is outside nested events, summed over ranks. */
#ifndef PROFI_OWN_TIME_H
#define PROFI_OWN_TIME_H

#include "analysis/order.h"

/* That of each of the profile's rows, by position. The caller frees it. NULL for want of memory. */
uint64_t *profi_own_walls_ns(const struct profi_profile *profile);

/* An event's, once profi_shares_find() has run. The row may be a copy. */
uint64_t profi_own_wall_ns(const struct profi_order *order, const struct profi_row *row);

/*
 * Lays out a flame graph. Gives the part of each frame that its children leave uncovered: first the
 * nodes', then the stages'. The caller frees it. NULL for want of memory.
 */
uint64_t *profi_flame_own_ns(const struct profi_order *order);

#endif
