/* SPDX-License-Identifier: MIT */
/* Choosing the events to report when there is no memory for all of them. Needs the lock. */
#ifndef PROFI_LEADERS_H
#define PROFI_LEADERS_H

#include "base/table.h"
#include "core/log/log.h"

/* Over all logs. */
uint64_t profi_count_nodes(const struct profi_registry *registry);

/* Adds the names of the open calls, and those of so many nodes, the longest first. */
int profi_choose_leaders(const struct profi_registry *registry, uint64_t nodes,
			 struct profi_strings *leaders);

#endif
