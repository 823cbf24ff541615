/* SPDX-License-Identifier: MIT */
/* What the parts of the OpenMP tool share. Only the elected copy of it ever runs them. */
#ifndef PROFI_OMPT_MODULE_H
#define PROFI_OMPT_MODULE_H

#include <omp-tools.h>

#include "base/guard.h"
#include "base/sites.h"
#include "core/process/calls.h"
#include "modules/own_work.h"
#include "modules/teams.h"

enum {
	PROFI_OMPT_MAX_PUSHES = 64
};

/* Scopes and sites are both kept in the cache of sites, and shared by all threads. */
struct profi_ompt_scope {
	struct profi_site site; /* its label is the prefix of names */
	bool is_on;
};

struct profi_ompt_site {
	struct profi_site site;
	const struct profi_ompt_scope *scope;
	prof_event_t event; /* 0 if the scope is off */
	bool is_in_runtime;
	uintptr_t body; /* the function that gcc has made of the construct, or 0 */
	uint64_t bytes; /* allocated or mapped so far */
};

enum profi_ompt_kind {
	PROFI_OMPT_PRIMARY, /* a region, on the thread that opened it */
	PROFI_OMPT_WORKER,  /* and on the others */
	PROFI_OMPT_TASK,
	PROFI_OMPT_WORK,
	PROFI_OMPT_TASKLOOP,
	PROFI_OMPT_MASKED,
	PROFI_OMPT_WAIT,
	PROFI_OMPT_TARGET,
	PROFI_OMPT_OPERATION,
};

/* The primary thread fills it in before the workers start, and keeps it for its next region. */
struct profi_ompt_team {
	struct profi_ompt_team *next_spare;
	const void *code;
	const struct profi_ompt_site *site;
	const struct profi_ompt_scope *scope;
	prof_place_t outside, inside; /* before and after the region's START */
	prof_event_t event;
	bool is_invoked_by_program;
	bool is_league;
	unsigned size;
	unsigned capacity;
	/* Each thread writes its own, and only before the last barrier lets the primary go. */
	struct profi_ompt_seat {
		/* When it reached that barrier, plus the time of the tasks that it ran there. */
		_Alignas(64) uint64_t idle_from;
	} seats[];
};

/* A construct that has begun on this thread. */
struct profi_ompt_frame {
	bool is_guest;
	enum profi_ompt_kind kind;
	prof_event_t event; /* 0 if none is open for it */

	/* A region or a task: what to restore at its end. */
	const struct profi_ompt_scope *scope;
	unsigned floor, pushes;

	/* A region. Once the thread has arrived, the team is valid only while a task runs. */
	struct profi_ompt_team *team;
	struct profi_ompt_seat *seat;
	bool has_arrived; /* at the last barrier */
	bool is_invoked_by_program;
	bool is_league; /* only on a worker */

	/* A task. */
	const ompt_data_t *task, *suspended;
	prof_event_t interrupted_wait;

	uint64_t start; /* ticks of a task at the last barrier; nanoseconds of a transfer */
};

struct profi_ompt_thread {
	struct profi_own_work work; /* with the thread's log */
	struct profi_ompt_frame *frames;
	unsigned depth, capacity;
	struct profi_ompt_team *spare_teams;
	uint64_t lock_asked_ticks;
	const void *lock_code;
	const struct profi_ompt_scope *scope;
	unsigned pushes;
	unsigned floor; /* the pushes that belong to enclosing regions and tasks */
	const struct profi_ompt_scope *pushed[PROFI_OMPT_MAX_PUSHES];
};

/* thread.c. NULL if nothing can be recorded. */
extern __thread struct profi_ompt_thread *profi_ompt_own_thread PROF_IMPL_HIDDEN;
struct profi_ompt_thread *profi_ompt_new_thread(void);
void profi_ompt_thread_end(ompt_data_t *data);
void profi_ompt_no_memory(void);

static inline struct profi_ompt_thread *profi_ompt_thread(void)
{
	return profi_ompt_own_thread ? profi_ompt_own_thread : profi_ompt_new_thread();
}

/* First in each callback that may come often. */
#define PROFI_OMPT_CALLBACK() \
	PROFI_OWN_WORK_IN(profi_ompt_own_thread ? &profi_ompt_own_thread->work : NULL)

static inline struct profi_ompt_frame *profi_ompt_top(const struct profi_ompt_thread *thread)
{
	return thread->depth ? &thread->frames[thread->depth - 1] : NULL;
}

static inline bool profi_ompt_is_region(const struct profi_ompt_frame *frame)
{
	return frame->kind == PROFI_OMPT_PRIMARY || frame->kind == PROFI_OMPT_WORKER;
}

/* A new frame, which may move the others. NULL for want of memory. */
struct profi_ompt_frame *profi_ompt_push_frame(struct profi_ompt_thread *thread,
					       enum profi_ompt_kind kind);
void profi_ompt_enter_scope(struct profi_ompt_thread *thread, struct profi_ompt_frame *frame,
			    const struct profi_ompt_scope *scope);

/* Records a whole call that ends now. The event may be 0. */
void profi_ompt_record(prof_event_t event, uint64_t ticks, enum profi_call_kind kind);

/* Starts and stops a frame's event. The place is another thread's, or 0. */
void profi_ompt_start(struct profi_ompt_frame *frame, prof_event_t event, prof_place_t place);
void profi_ompt_stop(struct profi_ompt_frame *frame);

/* The innermost region, and the innermost frame of a kind within that. NULL if there is none. */
struct profi_ompt_frame *profi_ompt_region(const struct profi_ompt_thread *thread);
struct profi_ompt_frame *profi_ompt_find(const struct profi_ompt_thread *thread,
					 enum profi_ompt_kind kind);

/* Ends what lies above the frame, whose ends the runtime has left out; the second also ends it. */
void profi_ompt_end_above(struct profi_ompt_thread *thread, const struct profi_ompt_frame *frame);
void profi_ompt_end(struct profi_ompt_thread *thread, const struct profi_ompt_frame *frame);

/* The beginning or end of a construct that is no more than an event. */
void profi_ompt_bracket(ompt_scope_endpoint_t endpoint, enum profi_ompt_kind kind,
			const char *construct, const void *code);

/* sites.c. The first gives NULL and the second 0 for want of memory. */
extern const struct profi_ompt_scope profi_ompt_outermost PROF_IMPL_HIDDEN;
struct profi_ompt_site *profi_ompt_site(const struct profi_ompt_scope *scope, const char *construct,
					const void *code);
prof_event_t profi_ompt_event(const struct profi_ompt_scope *scope, const char *construct,
			      const void *code);
prof_event_t profi_ompt_event_beside(const struct profi_ompt_site *other, const char *construct);
int profi_ompt_push_scope(int on, const char *prefix);
int profi_ompt_pop_scope(void);

/* regions.c. True if the wait that begins is the region's last barrier, and has been dealt with. */
bool profi_ompt_arrive(struct profi_ompt_thread *thread, int kind, const void *code);

/* Each file sets its own callbacks. The last says whether the runtime will send them. */
void profi_ompt_watch_regions(ompt_set_callback_t set);
void profi_ompt_watch_constructs(ompt_set_callback_t set);
void profi_ompt_watch_tasks(ompt_set_callback_t set);
void profi_ompt_watch_control(ompt_set_callback_t set);
bool profi_ompt_watch_targets(ompt_set_callback_t set);

/* The conditional makes the compiler check the function against the callback's type. */
#define PROFI_OMPT_SET(set, name, type, function) \
	set(ompt_callback_##name, (ompt_callback_t)(1 ? (function) : (ompt_callback_##type##_t)0))

#endif
