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

/* Most addresses hold the same name each time, which then need only be compared. */
PROFI_IN_CALLER struct profi_guess *profi_guess_at(struct prof_impl_log *self, const char *text)
{
	return &profi_log_of(self)->guesses[(uint32_t)(uintptr_t)text * 0x9e3779b9U >>
					    (32 - PROFI_GUESS_BITS)];
}

/* A wrong guess costs more than none. */
PROFI_IN_CALLER bool profi_is_trusted(const struct profi_guess *guess)
{
	return guess->repeats >= 2;
}

/* The thread's own few come first, as a search of all names takes a number of steps that is hard to
 * predict. */
PROFI_IN_CALLER const struct profi_name *profi_find_event(struct profi_log *log, const char *text,
							  size_t length)
{
	uint32_t hash = profi_hash_name(text, length);
	const struct profi_name **recent = &log->recent_events[hash % PROFI_RECENT_EVENTS];

	if (PROF_IMPL_UNLIKELY(!*recent || !profi_name_is(*recent, text, length)))
		*recent = profi_names_find_hashed(log->names, text, length, hash);
	return *recent;
}

/* These give the event, or else 0 and do nothing. The caller has found the gate open. */
PROFI_IN_CALLER prof_event_t profi_try_start_event(struct prof_impl_log *self,
						   const struct profi_name *event)
{
	return PROF_IMPL_LIKELY(prof_impl_try_start(self, event->id)) ||
			       profi_try_successor(self, event->id)
		       ? event->id
		       : 0;
}

PROFI_IN_CALLER prof_event_t profi_try_start_text(struct prof_impl_log *self, const char *text,
						  size_t length)
{
	struct profi_guess *guess = profi_guess_at(self, text);
	const struct profi_name *event;

	if (length > PROFI_LONGEST_QUICK_NAME)
		return 0;
	event = profi_find_event(profi_log_of(self), text, length);
	if (!event)
		return 0;
	/* Without a branch, which names in no order would mislead. */
	*guess = (struct profi_guess){event, (guess->repeats + 1) * (guess->event == event)};
	return profi_try_start_event(self, event);
}

/* The event that a STOP nearly always names, or else NULL. */
PROFI_IN_CALLER const struct profi_name *profi_likely_to_stop(const struct prof_impl_log *self)
{
	const struct profi_name *event =
		prof_impl_is_closed(self) ? NULL : profi_node_of(self->top)->event;

	return PROF_IMPL_LIKELY(event && event->length <= PROFI_LONGEST_QUICK_NAME) ? event : NULL;
}

#endif
