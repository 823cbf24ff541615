/* SPDX-License-Identifier: MIT */
/* The sizes and peers of the messages that a thread sends. */
#ifndef PROFI_MESSAGES_H
#define PROFI_MESSAGES_H

#include "core/record/log.h"

#include "profile/profile.h"

/* For modules: files a message by its size and its peer, which is a rank or PROFI_NONE. */
void profi_tally_message(struct prof_impl_log *self, uint32_t peer, uint64_t bytes);

/* Needs the lock. */
int profi_tallies_collect(const struct profi_log *log, uint32_t rank,
			  struct profi_profile *profile);

#endif
