/* SPDX-License-Identifier: MIT */
/* PROF_BUDGET: estimating the time of calls that are too short to time within it. */
#ifndef PROFI_BUDGET_H
#define PROFI_BUDGET_H

#include "core/log/log.h"
#include "core/record/cost.h"
#include "core/state/problems.h"

#define PROFI_KEYS_OF_BUDGET (PROFI_KEY_BUDGETED | PROFI_KEY_ESTIMATED)

#define PROFI_OVER_BUDGET PROFI_PROBLEM_KIND("over_budget")

extern struct profi_setting profi_budget_setting PROF_IMPL_HIDDEN;

/* Set at the start; 0 without a budget. */
extern double profi_budget_share PROF_IMPL_HIDDEN;

/* Without one of the user's, instrumented functions have a budget of their own. */
static inline bool profi_has_budget(const struct profi_name *event)
{
	return profi_budget_share > 0 ||
	       (profi_has_trait(event, PROFI_IS_FUNCTION) && !profi_observers.hear_calls);
}

/* At the start, with the lock. */
void profi_budget_start(void);

/* The rest is for the log's thread. This comes before each START that is not inline. */
void profi_budget_watch(struct profi_log *log, struct profi_node *node);

/* After a call is laid on another frame, whose self time is an estimate if the call's time is. */
void profi_budget_follow(struct profi_log *log, const struct profi_node *node);

/* After a node has been given self time of another's, which may be an estimate. */
void profi_budget_inherit(struct profi_log *log, struct profi_node *heir,
			  const struct profi_node *node);

/*
 * With the sequence odd, for a timed call of a watched node, which lay on the given frame. Gives
 * true, once, if merely to count the calls is over the budget.
 */
bool profi_budget_note(struct profi_log *log, struct profi_node *node, struct profi_node *below,
		       struct profi_timed_call call);

/* After a call that overlapped another or spanned stages, which only timing can divide up. */
void profi_budget_interrupt(struct profi_node *node);

/* For a node whose every call a module needs timed. It must not be in an untimed one. */
void profi_budget_release(struct profi_node *node);

static inline void profi_budget_exempt(struct profi_node *node)
{
	if (PROF_IMPL_UNLIKELY(node->head.key & PROFI_KEYS_OF_BUDGET))
		profi_budget_release(node);
}

static inline uint64_t profi_time_for(const struct profi_node *node)
{
	return PROF_IMPL_UNLIKELY(node->head.key & PROFI_KEY_ESTIMATED) ? profi_now_in_order()
									: profi_now();
}

#endif
