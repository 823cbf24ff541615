/* SPDX-License-Identifier: MIT */
#include "core/process/handover.h"
#include "base/sanitizers.h"

#include <errno.h>

#include "core/log/changes.h"
#include "core/process/life.h"
#include "core/record/cost.h"
#include "core/record/end_call.h"
#include "core/record/guests.h"
#include "core/record/sync.h"
#include "core/record/tickets.h"
#include "core/record/wall.h"
#include "core/state/lookup.h"
#include "core/state/problems.h"

/* A new thread may find an old one's log under the key, which attaching sorts out. */
static struct profi_log *own_log(void)
{
	bool is_attached = prof_impl_self->top != NULL;

	if (!is_attached && (!profi_own_log() || profi_attach(&prof_impl_self)))
		return NULL;
	return profi_log_of(prof_impl_self);
}

prof_place_t profi_get_place(void)
{
	struct profi_log *log = own_log();
	const struct profi_place *place = log ? profi_place_now(log) : NULL;

	return place ? place->id : 0;
}

/* 0 with no log if prof is disabled. */
static int attach(struct profi_log **log)
{
	struct prof_impl_log *self = NULL;
	int error;

	*log = own_log();
	if (*log)
		return 0;
	error = profi_attach(&self);
	*log = profi_log_of(self);
	return error == -ENOTSUP ? 0 : error;
}

static int refuse(prof_place_t id, const char *source)
{
	profi_problem(PROFI_BAD_HANDLE, "", NULL, 0, "%d is not from %s; the call is ignored",
		      (int)id, source);
	return -EINVAL;
}

int profi_set_place(prof_place_t id)
{
	const struct profi_place *place = profi_place_at(id);
	struct profi_log *log = id ? NULL : own_log();
	int error = 0;

	if (id && (!place || !place->stage))
		return refuse(id, "prof_get_place");
	if (id)
		error = attach(&log);
	return log ? profi_place_go(log, place) : error;
}

static int begin_span(struct profi_log *log, const char *name, prof_span_t *span)
{
	struct profi_name *event = profi_register(&profi_registry.events, name, NULL, 0);
	struct profi_place *place;
	struct profi_node *top;

	if (!event)
		return -EINVAL;
	profi_log_sync(log);
	if (log->paused || profi_is_off(event))
		return 0;
	top = profi_top(log);
	place = top->parent ? profi_place_of(top->event ? top : top->parent) : NULL;
	if (place || !top->parent)
		place = profi_place_get(place, event, profi_stage_of(log->head.stage)->name);
	if (!place) {
		profi_problem_no_memory(name);
		return -ENOMEM;
	}
	*span = (prof_span_t){profi_now(), place->id};
	return 0;
}

int profi_span_begin(const char *name, prof_span_t *span)
{
	struct profi_log *log;
	int error = attach(&log);
	uint64_t begun;

	if (!span)
		return -EINVAL;
	*span = (prof_span_t){0};
	profi_mark_written(span, sizeof *span);
	if (!log)
		return error;
	begun = profi_stretch_begin(log);
	error = begin_span(log, name, span);
	profi_stretch_end(log, begun);
	return error;
}

static void record_span(struct profi_log *log, struct profi_node *node, const prof_span_t *span,
			const struct profi_span_work *work)
{
	profi_record_call(log, node, profi_since(profi_now(), span->prof_impl_start),
			  PROFI_CALL_OVERLAPPING);
	profi_add_call_work(log, node, work->flops, work->bytes);
}

int profi_span_end_with(prof_span_t *span, const struct profi_span_work *work)
{
	const struct profi_place *place = span ? profi_place_at(span->prof_impl_place) : NULL;
	struct profi_node *node;
	struct profi_log *log;
	int error;

	if (!span || !span->prof_impl_place)
		return span ? 0 : -EINVAL;
	if (!place || !place->event || !place->stage)
		return refuse(span->prof_impl_place, "prof_span_begin");
	span->prof_impl_place = 0;
	error = attach(&log);
	if (!log)
		return error;
	profi_log_sync(log);
	node = profi_place_node(log, place);
	if (!node)
		return -ENOMEM;
	prof_impl_add(&node->head.reentries, work->reentries);
	/* A call that is open in that very place counts the time, as it would for a re-entry. */
	if (node->head.start_ticks)
		prof_impl_add(&node->head.reentries, 1);
	else
		record_span(log, node, span, work);
	profi_touch(log, node);
	return 0;
}

int profi_span_end(prof_span_t *span)
{
	return profi_span_end_with(span, &(struct profi_span_work){0});
}
