/* SPDX-License-Identifier: MIT */
/*
 * What a thread has open, for annotations whose end does not say which one it is. Each domain has
 * a stack of its own, and number 0 is the default one.
 */
#ifndef PROFI_RANGES_H
#define PROFI_RANGES_H

#include "modules/labels.h"
#include "modules/own_work.h"

enum {
	PROFI_RECENT_LABELS = 128
};

/* The depth counts on beyond the room, where calls are dropped. */
struct profi_range_stack {
	prof_event_t *events;
	size_t depth, room;
};

struct profi_ranges {
	struct prof_impl_log *log;
	struct profi_range_stack *stacks;
	size_t stack_count;
	bool has_waited;
	struct profi_label *recent[PROFI_RECENT_LABELS]; /* by the address of their text */
};

extern __thread struct profi_ranges *profi_own_ranges PROF_IMPL_HIDDEN;

/* The rare halves of the functions below. */
struct profi_ranges *profi_ranges_attach(void);
int profi_ranges_push_slowly(struct profi_ranges *ranges, size_t domain, prof_event_t event);
int profi_ranges_pop_none(const char *name);

/* Stops the event, wherever it is on the default stack. */
void profi_ranges_stop(struct profi_ranges *ranges, prof_event_t event);

/*
 * The calling thread's, or NULL if nothing is to be recorded. That holds inside a hook, whose
 * annotations only forward the events that prof has already.
 */
static inline struct profi_ranges *profi_ranges(void)
{
	struct profi_ranges *ranges = profi_own_ranges;

	if (PROF_IMPL_UNLIKELY(!ranges))
		ranges = profi_ranges_attach();
	return ranges && PROF_IMPL_LIKELY(!profi_log_of(ranges->log)->hooks.running) ? ranges
										     : NULL;
}

/* The label that the text at this address had last. The caller may have refilled its buffer. */
static inline struct profi_label **profi_ranges_guess(struct profi_ranges *ranges, const void *text)
{
	return &ranges->recent[profi_hash_mix(0, (uintptr_t)text) % PROFI_RECENT_LABELS];
}

/* As profi_label(). */
static inline struct profi_label *profi_ranges_label(struct profi_ranges *ranges,
						     struct profi_labels *labels,
						     const struct profi_label *domain,
						     const char *text)
{
	PROFI_OWN_WORK(ranges->log);
	struct profi_label **recent = profi_ranges_guess(ranges, text);
	const struct profi_site *site = *recent ? &(*recent)->site : NULL;

	if (PROF_IMPL_UNLIKELY(!site || !text || site->key.kind != labels ||
			       site->key.scope != domain || strcmp(site->label, text) != 0))
		*recent = profi_label(labels, domain, text);
	return *recent;
}

/* These two take 0 for no event. They give no file and line, as the module's would mislead. */
static inline void profi_range_start(struct profi_ranges *ranges, prof_event_t event)
{
	if (PROF_IMPL_UNLIKELY(!prof_impl_try_start(ranges->log, event)) && event)
		prof_impl_start_handle(event, NULL, 0);
}

static inline void profi_range_stop(struct profi_ranges *ranges, prof_event_t event)
{
	if (PROF_IMPL_LIKELY(event) && PROF_IMPL_UNLIKELY(!prof_impl_try_stop(ranges->log, event)))
		prof_impl_stop_handle(event, NULL, 0);
}

/* Both give the range's level in its domain, from 0, or else -1. */
static inline int profi_ranges_push(struct profi_ranges *ranges, size_t domain, prof_event_t event)
{
	struct profi_range_stack *stack =
		domain < ranges->stack_count ? &ranges->stacks[domain] : NULL;
	size_t level;

	if (PROF_IMPL_UNLIKELY(!stack || stack->depth >= stack->room))
		return profi_ranges_push_slowly(ranges, domain, event);
	level = stack->depth++;
	stack->events[level] = event;
	profi_range_start(ranges, event);
	return (int)level;
}

/* The name is for the problem, if nothing is open. */
static inline int profi_ranges_pop(struct profi_ranges *ranges, size_t domain, const char *name)
{
	struct profi_range_stack *stack =
		domain < ranges->stack_count ? &ranges->stacks[domain] : NULL;
	size_t level;

	if (PROF_IMPL_UNLIKELY(!stack || !stack->depth))
		return profi_ranges_pop_none(name);
	level = --stack->depth;
	if (PROF_IMPL_LIKELY(level < stack->room))
		profi_range_stop(ranges, stack->events[level]);
	return (int)level;
}

#endif
