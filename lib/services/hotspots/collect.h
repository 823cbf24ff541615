/* SPDX-License-Identifier: MIT */
/* Naming what has been sampled or counted by address, and adding it to a process's profile. */
#ifndef PROFI_HOTSPOTS_COLLECT_H
#define PROFI_HOTSPOTS_COLLECT_H

#include "base/elf/naming.h"
#include "core/state/names.h"
#include "profile/spots.h"

/* One thread's figures for one address. */
struct profi_spot_part {
	struct profi_named_code named; /* its weight is the time */
	const struct profi_name *stage, *event;
	const char *label; /* in place of code */
	uint64_t thread, count, bytes;
	bool is_timed;
};

/* The parts are reordered. 0 or -ENOMEM. */
int profi_spots_add(struct profi_profile *profile, enum profi_spot_kind kind,
		    struct profi_spot_part *parts, size_t count);

/* samples.c */
int profi_hot_spots_collect(struct profi_profile *profile);

#endif
