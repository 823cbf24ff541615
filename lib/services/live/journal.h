/* SPDX-License-Identifier: MIT */
/* Profiles as a part of the live file. Both calls need the lock. */
#ifndef PROFI_LIVE_JOURNAL_H
#define PROFI_LIVE_JOURNAL_H

#include "services/live/layout.h"

/* A journal of one profile, or NULL; and the present one of exited threads. */
struct profi_live_journal *profi_live_journal_of(const struct profi_profile *profile);
struct profi_live_journal *profi_live_retire(const struct profi_profile *earlier,
					     const struct profi_profile *latest,
					     uint64_t thread_number);

#endif
