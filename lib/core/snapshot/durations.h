/* SPDX-License-Identifier: MIT */
/* A node's histogram, which is too long to be copied between two calls of a busy thread. */
#ifndef PROFI_DURATIONS_H
#define PROFI_DURATIONS_H

#include "core/log/log.h"
#include "profile/histogram.h"

/*
 * Fills an empty histogram with as many calls as the earlier copy of the node has, spread as all
 * its calls are by now. 0 or -ENOMEM.
 */
int profi_read_durations(const struct profi_node *node, const struct profi_node *copy,
			 double ns_per_tick, struct profi_histogram *histogram);

#endif
