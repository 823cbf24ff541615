/* SPDX-License-Identifier: MIT */
/* High-water marks, such as that of a memory space. A merge keeps the highest. */
#ifndef PROFI_PEAKS_H
#define PROFI_PEAKS_H

#include "profile/profile.h"

struct profi_level {
	struct profi_level *older;
	const struct profi_name *name;
	uint64_t bytes;
	uint64_t peak;
};

/* For modules: the named amount is this many bytes now. It takes the lock. */
void profi_note_level(const char *name, uint64_t bytes);

/* Both need the lock. After a reset, each peak is the present level. */
int profi_peaks_collect(struct profi_profile *profile);
void profi_peaks_restart(void);

#endif
