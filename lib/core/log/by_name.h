/* SPDX-License-Identifier: MIT */
/*
 * START and STOP for a name that is known only at run time, where they need nothing but the log.
 * Each copy of prof takes these steps itself.
 */
#ifndef PROFI_BY_NAME_H
#define PROFI_BY_NAME_H

#include "core/log/cache.h"

/* A longer name is left to the library, which times its search as overhead. */
#define PROFI_LONGEST_QUICK_NAME 128

/* The text need not end in a NUL. Gives the event, or else 0 and does nothing. */
PROFI_IN_CALLER prof_event_t profi_try_start_text(struct prof_impl_log *self, const char *text,
						  size_t length)
{
	const struct profi_name *event;

	if (prof_impl_is_closed(self) || PROF_IMPL_UNLIKELY(length > PROFI_LONGEST_QUICK_NAME))
		return 0;
	event = profi_names_find_sized(profi_log_of(self)->names, text, length);
	return PROF_IMPL_LIKELY(event) && (PROF_IMPL_LIKELY(prof_impl_try_start(self, event->id)) ||
					   profi_try_successor(self, event->id))
		       ? event->id
		       : 0;
}

/* The event that a STOP nearly always names, or else NULL. */
PROFI_IN_CALLER const struct profi_name *profi_likely_to_stop(const struct prof_impl_log *self)
{
	const struct profi_name *event =
		prof_impl_is_closed(self) ? NULL : profi_node_of(self->top)->event;

	return PROF_IMPL_LIKELY(event && event->length <= PROFI_LONGEST_QUICK_NAME) ? event : NULL;
}

#endif
