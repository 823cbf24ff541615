/* SPDX-License-Identifier: MIT */
/* Everything in a live file, copied out at one go while its process may be running. */
#ifndef PROFI_LIVE_GATHER_H
#define PROFI_LIVE_GATHER_H

#include "read/live/rebuild.h"

struct profi_gathered {
	struct profi_rebuilt rebuilt;
	struct profi_live_root root; /* its numbers, not its links */
	struct profi_profile about;
	struct profi_profile profile; /* exited threads, the program's metadata, and peaks */
	uint64_t now_ticks, now_ns;   /* this machine's clocks, just before the copy */
	bool is_torn;                 /* figures were on their way from one place to another */
};

/* 0 or -ENOMEM. Either way, the result is to be freed. */
int profi_live_gather(struct profi_gathered *gathered, struct profi_image *image);
void profi_gathered_free(struct profi_gathered *gathered);

#endif
