/* SPDX-License-Identifier: MIT */
/* What the launcher of a parallel job has told this process, which takes no communication. */
#ifndef PROFI_LAUNCHER_H
#define PROFI_LAUNCHER_H

#include <stdbool.h>
#include <stdint.h>

/* This process's rank, the number of ranks, and its rank among those of its node; or 0. */
uint32_t profi_launcher_rank(void);
uint32_t profi_launcher_ranks(void);
uint32_t profi_launcher_local_rank(void);

/*
 * An id that all ranks of this launch share, and no other has. False if none can be had, or if the
 * launch is known to have one rank.
 */
bool profi_launcher_run_id(uint32_t id[3]);

#endif
