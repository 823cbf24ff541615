/* SPDX-License-Identifier: MIT */
/*
 * A process may hold several copies of the archive. Those of one release elect one, and the others
 * and all modules reach it through this table.
 */
#ifndef PROFI_CALLS_H
#define PROFI_CALLS_H

#include "core/process/handover.h"
#include "core/record/cost.h"
#include "core/record/device.h"
#include "core/record/messages.h"
#include "core/state/feature.h"
#include "core/state/job.h"
#include "core/state/problems.h"
#include "profile/reduce.h"

/* X(result, name, parameters, arguments) for each call that a public function only forwards. */
/* clang-format off */
#define PROFI_PUBLIC_CALLS(X) \
	X(prof_event_t, event, (const char *name), (name)) \
	X(const char *, event_name, (prof_event_t event), (event)) \
	X(prof_stage_t, stage, (const char *name), (name)) \
	X(prof_place_t, get_place, (void), ()) \
	X(int, set_place, (prof_place_t place), (place)) \
	X(int, span_begin, (const char *name, prof_span_t *span), (name, span)) \
	X(int, span_end, (prof_span_t *span), (span)) \
	X(int, init, (int *argc, char ***argv), (argc, argv)) \
	X(int, finalize, (void), ()) \
	X(int, set, (const char *name, const char *value), (name, value)) \
	X(int, pause, (void), ()) \
	X(int, resume, (void), ()) \
	X(int, reset, (void), ()) \
	X(int, set_class, (prof_event_t event, const char *class_name), (event, class_name)) \
	X(int, switch_class, (const char *pattern, int on), (pattern, on)) \
	X(int, switch_events, (const char *pattern, int on), (pattern, on)) \
	X(int, get_flops, (prof_event_t event, double *flops), (event, flops)) \
	X(int, zero_flops, (prof_event_t event), (event)) \
	X(int, get_counter, (prof_stage_t stage, prof_event_t event, const char *name, int64_t *value), \
	  (stage, event, name, value)) \
	X(int, device_record, (const char *name, uint64_t start_ns, uint64_t end_ns, double flops, \
			       uint64_t bytes), (name, start_ns, end_ns, flops, bytes)) \
	X(int, fence, (void), ()) \
	X(int, report, (const char *outputs), (outputs)) \
	X(int, set_metadata, (const char *key, const char *value), (key, value)) \
	X(int, subscribe, (const struct prof_hooks *hooks, uint64_t *id), (hooks, id)) \
	X(int, unsubscribe, (uint64_t id), (id)) \
	X(int, get_perf_info_sized, \
	  (prof_stage_t stage, prof_event_t event, struct prof_perf_info *info, size_t size), \
	  (stage, event, info, size)) \
	X(int, get_thread_info_sized, \
	  (prof_stage_t stage, prof_event_t event, struct prof_perf_info *info, size_t size), \
	  (stage, event, info, size)) \
	X(int, get_stage_info_sized, (prof_stage_t stage, struct prof_perf_info *info, size_t size), \
	  (stage, info, size)) \
	X(int, walk_sized, (prof_walk_fn visit, void *arg, size_t size), (visit, arg, size))

/* X(result, name, parameters) for those of the macros, and then those of modules. */
#define PROFI_AT const char *file, int line
#define PROFI_INNER_CALLS(X) \
	X(int, attach, (struct prof_impl_log **self)) \
	X(prof_event_t, start, (struct prof_impl_log *self, prof_event_t event, PROFI_AT)) \
	X(void, stop, (struct prof_impl_log *self, prof_event_t event, PROFI_AT)) \
	X(const void *, try_stop_marked, (struct prof_impl_log *self, uint64_t key)) \
	X(prof_event_t, look_up, (struct prof_impl_log *self, const char *name, PROFI_AT)) \
	X(void, log_flops, (struct prof_impl_log *self, double flops, PROFI_AT)) \
	X(void, log_bytes, (struct prof_impl_log *self, int64_t bytes, PROFI_AT)) \
	X(void, attr_begin, (struct prof_impl_log *self, const char *key, const char *value, PROFI_AT)) \
	X(void, attr_end, (struct prof_impl_log *self, const char *key, PROFI_AT)) \
	X(void, stage_push, (struct prof_impl_log *self, const char *name, PROFI_AT)) \
	X(void, stage_pop, (struct prof_impl_log *self, PROFI_AT)) \
	X(const void *, claim, (const char *role, const void *offer)) \
	X(bool, lay_detours, (void)) \
	X(int, has_started, (void)) \
	X(void, give_trait, (prof_event_t event, enum profi_trait trait)) \
	X(void, read_edges, (void (*read)(void))) \
	X(const char *, setting_named, (const char *name)) \
	X(void, module_problem, (const char *kind, const char *name, const char *why)) \
	X(int, ticket_open, (struct prof_impl_log *self, prof_event_t event, struct profi_ticket *ticket)) \
	X(void, ticket_record, (struct prof_impl_log *self, struct profi_ticket *ticket, uint64_t ticks, \
				enum profi_call_kind kind)) \
	X(void, ticket_close, (struct profi_ticket *ticket)) \
	X(int, span_end_with, (prof_span_t *span, const struct profi_span_work *work)) \
	X(uint64_t, cost_start_timing, (struct prof_impl_log *self)) \
	X(void, cost_stop_timing, (struct prof_impl_log *self, uint64_t start)) \
	X(uint64_t, read_clock, (void)) \
	X(int, device_open, (struct prof_impl_log *self, prof_event_t event, struct profi_ticket *ticket)) \
	X(int, device_charge, (const struct profi_ticket *ticket, const struct profi_device_work *work)) \
	X(void, device_refund, (const struct profi_ticket *ticket, const struct profi_device_work *work)) \
	X(void, note_level, (const char *name, uint64_t bytes)) \
	X(int, observe, (const struct profi_observer *observer)) \
	X(void, tally_message, (struct prof_impl_log *self, uint32_t peer, uint64_t bytes)) \
	X(void, trace_message, (struct prof_impl_log *self, prof_event_t event, \
				const struct profi_message *message)) \
	X(void, stop_counted, (struct prof_impl_log *self, prof_event_t event, \
			       struct profi_charges *charges, enum profi_count time)) \
	X(struct profi_caller *, new_caller, (struct prof_impl_log *self, uintptr_t return_address)) \
	X(const struct profi_name *, function_event, (struct prof_impl_log *self, uintptr_t address)) \
	X(bool, has_worked, (void)) \
	X(void, begin_by_now, (void)) \
	X(void, leave_ranks, (void)) \
	X(void, job_join, (const struct profi_job_place *place)) \
	X(void, abort_begins, (const char *call)) \
	X(void, job_finish, (struct profi_link *link)) \
	X(int, job_report, (struct profi_link *link, const char *outputs)) \
	X(int, job_query, (struct profi_link *link, prof_stage_t stage, prof_event_t event, \
			   struct prof_perf_info *info, size_t size))

struct profi_calls {
	const struct profi_feature *const *features;
	struct profi_heap *heap;
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration */
#define PROFI_INNER_MEMBER(result, name, parameters) result (*name) parameters;
#define PROFI_MEMBER(result, name, parameters, arguments) PROFI_INNER_MEMBER(result, name, parameters)
	PROFI_PUBLIC_CALLS(PROFI_MEMBER)
	PROFI_INNER_CALLS(PROFI_INNER_MEMBER)
};
/* clang-format on */

/* This copy's own functions, and the elected copy's once this one knows which that is. */
extern const struct profi_calls profi_own_calls PROF_IMPL_HIDDEN;
extern const struct profi_calls *profi_elected PROF_IMPL_HIDDEN;

const struct profi_calls *profi_elect(void);

/* Keeps the object that holds this copy loaded, since others point into it. */
void profi_stay_loaded(void);

static inline const struct profi_calls *profi_core(void)
{
	const struct profi_calls *calls = __atomic_load_n(&profi_elected, __ATOMIC_ACQUIRE);

	return calls ? calls : profi_elect();
}

/* The offer that holds a role, which is kept in *known. This copy stays loaded even if it loses. */
const void *profi_elect_module(const char *role, const void *offer, const void **known);

/* The elected copy's table for one of this copy's features: how a service has public calls. */
const void *profi_feature_calls(const struct profi_feature *own);

/* The calling thread's log, for the calls that take one; NULL if nothing can be recorded. */
struct prof_impl_log *profi_self(void);

/*
 * Around a module's own work, for the stated overhead. The stretch holds no START or STOP, no call
 * of the runtime's that the program asked for, and no other stretch. The log may be NULL.
 */
static inline uint64_t profi_cost_begin(struct prof_impl_log *self)
{
	return self && profi_cost_is_due(self) ? profi_core()->cost_start_timing(self) : 0;
}

static inline void profi_cost_end(struct prof_impl_log *self, uint64_t begun)
{
	if (PROF_IMPL_UNLIKELY(begun))
		profi_core()->cost_stop_timing(self, begun);
}

static inline void profi_uncounted(const char *name, const char *why)
{
	profi_core()->module_problem(PROFI_UNCOUNTED, name, why);
}

#endif
