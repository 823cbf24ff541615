/* SPDX-License-Identifier: MIT */
/* What only a whole snapshot takes from a node. Both add to what is there: 0 or -ENOMEM. */
#ifndef PROFI_READ_DETAILS_H
#define PROFI_READ_DETAILS_H

#include "core/snapshot/read_log.h"

int profi_read_course(const struct profi_log *log, const struct profi_node *node,
		      const struct profi_view *view, struct profi_course **course);

/* The cut is the node's, or NULL if it is not open. */
int profi_read_samples(const struct profi_log *log, const struct profi_node *node,
		       const struct profi_view *view, const struct profi_cut *cut,
		       struct profi_wait_samples **samples);

#endif
