/* SPDX-License-Identifier: MIT */
/*
 * A file behind the arenas, in which other processes can read the record. The build gives the one
 * definition. Each call returns at once if no such file was asked for.
 */
#ifndef PROFI_MIRROR_H
#define PROFI_MIRROR_H

#include "core/record/log.h"
#include "profile/profile.h"

/* Puts the file behind a new chunk of a shared arena. If it cannot, the chunk stays as it is. */
void profi_mirror_add(struct profi_chunk *chunk);

/* The file never shrinks, so its chunks are kept for reuse. Taking gives a zeroed one, or NULL. */
void profi_mirror_keep(struct profi_chunk *chunk);
struct profi_chunk *profi_mirror_take(size_t size);

/* The rest needs the lock. This is for a log that no other thread is recording in. */
void profi_mirror_log(struct profi_log *log);

/* The record of exited threads is the earlier one, plus, unless it is NULL, the given thread's. */
void profi_mirror_retired(const struct profi_profile *earlier, const struct profi_profile *latest,
			  uint64_t thread_number);

/* As the lock is let go: shows what has changed in the registry. */
void profi_mirror_registry(void);

/* Tells readers that the process is still there. It takes no lock. */
void profi_heartbeat(void);

#endif
