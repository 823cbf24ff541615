/* SPDX-License-Identifier: MIT */
/* A node's overlap with other calls, with those added that no wall has been told of yet. */
#ifndef PROFI_OVERLAP_H
#define PROFI_OVERLAP_H

#include "base/table.h"
#include "core/log/log.h"

/*
 * Adds two pieces at one level to what the sharing has. They go into copies of the walls, which the
 * table keeps, so that those of all threads meet and no wall changes. Needs the lock.
 */
struct profi_overlap profi_overlap_of(struct profi_table *copies,
				      const struct profi_sharing *sharing,
				      enum profi_level_of_wall level,
				      const struct profi_piece pieces[2]);

#endif
