/* SPDX-License-Identifier: MIT */
/* Checking a guess at the event that a name made at run time stands for. */
#ifndef PROFI_SAME_NAME_H
#define PROFI_SAME_NAME_H

#include <string.h>

#include "core/record/cost.h"

/*
 * Either may be NULL. Only a long name counts as overhead: a short one is compared while the clock
 * is being read, and to time that would cost more than it does.
 */
static inline bool profi_is_named(struct profi_log *log, const struct profi_name *event,
				  const char *name)
{
	const uint32_t longest_short = 128;

	if (!event || !name)
		return false;
	return PROF_IMPL_LIKELY(event->length <= longest_short)
		       ? strcmp(event->text, name) == 0
		       : profi_timed_strcmp(log, event->text, name) == 0;
}

#endif
