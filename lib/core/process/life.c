/* SPDX-License-Identifier: MIT */
#include "core/process/life.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/process/stack.h"
#include "base/process/streams.h"
#include "base/system.h"
#include "base/values.h"
#include "core/outputs/outputs.h"
#include "core/outputs/releases.h"
#include "core/outputs/run_id.h"
#include "core/process/threads.h"
#include "core/record/budget.h"
#include "core/record/edges.h"
#include "core/record/switches.h"
#include "core/snapshot/memos.h"
#include "core/snapshot/retired.h"
#include "core/state/configure.h"
#include "core/state/feature.h"
#include "core/state/job.h"
#include "core/state/peaks.h"

struct profi_setting profi_enable_setting =
	PROFI_SETTING("enable", "PROF_ENABLE", "1", profi_check_boolean,
		      "0 records and writes nothing", .is_fixed_at_start = true);

struct profi_setting profi_clock_setting =
	PROFI_SETTING("clock", "PROF_CLOCK", "auto", profi_check_clock,
		      "auto, counter or monotonic", .is_fixed_at_start = true);

static bool has_read_environment, starting;

/* Both clocks, since the choice between them is made at the start. */
static uint64_t origin_ticks, origin_ns;

void profi_mark_origin(void)
{
	if (!profi_registry.started)
		PROFI_TELL(new_origin, ());
	origin_ns = profi_clock_read_both(&origin_ticks);
}

void profi_begin_by_now(void)
{
	profi_lock();
	if (!profi_registry.started && !origin_ns)
		profi_mark_origin();
	profi_unlock();
}

static int start_recording(bool has_observers)
{
	int error;

	profi_registry.main_stage = profi_names_get(&profi_registry.stages, "main");
	if (!profi_registry.main_stage || profi_registry.main_stage->id != PROFI_MAIN_STAGE)
		return -ENOMEM;
	profi_run_begin();
	profi_switches_start();
	profi_outputs_prepare();
	if (has_observers)
		PROFI_TELL(configure, ());
	profi_clock_start(&profi_registry.clock,
			  profi_clock_choice_of(profi_setting_text(&profi_clock_setting)));
	profi_registry.begin_ticks = profi_now();
	if (origin_ns) {
		profi_registry.begin_ticks =
			profi_registry.clock.is_hardware ? origin_ticks : origin_ns;
		profi_registry.clock.origin_ticks = origin_ticks;
		profi_registry.clock.origin_ns = origin_ns;
	}
	error = profi_threads_start();
	if (error || !has_observers)
		return error;
	PROFI_TELL(start, ());
	profi_budget_start();
	return 0;
}

/* Also before the start, which may come first: loading allocates, and a program may time that. */
static void observe_features(void)
{
	for (const struct profi_feature *const *feature = profi_features; *feature; feature++)
		if ((*feature)->observer)
			profi_observe((*feature)->observer);
}

/* False if this thread is at the start already. */
static bool read_environment(void)
{
	bool is_inside;

	profi_lock();
	is_inside = starting && !profi_registry.started;
	if (!starting && !has_read_environment) {
		starting = has_read_environment = true;
		profi_job_guess();
		profi_settings_read_environment();
		starting = false;
	}
	profi_unlock();
	return !is_inside;
}

/* False if this thread is already at it, or at the start itself. */
static bool prepare(void)
{
	bool is_inside;

	observe_features();
	is_inside = !read_environment();
	PROFI_EACH_OBSERVER (observer, prepare)
		is_inside = is_inside ||
			    (profi_setting_is_on(&profi_enable_setting) && !observer->prepare());
	return !is_inside;
}

static void start_once(bool has_observers)
{
	int error = 0;

	profi_lock();
	if (!starting) {
		starting = true;
		if (profi_setting_is_on(&profi_enable_setting)) {
			error = start_recording(has_observers);
			profi_registry.enabled = !error;
		}
		if (!profi_registry.enabled)
			PROFI_TELL(stay_off, ());
		PROF_IMPL_STORE(profi_registry.started, true);
	}
	profi_unlock();
	if (error)
		profi_warn("cannot start: %s; nothing is recorded", strerror(-error));
}

static void start(void *is_inside)
{
	/* This call may come from inside the start, through the program's malloc. */
	*(bool *)is_inside = !prepare();
	if (!*(bool *)is_inside)
		start_once(true);
}

bool profi_start_to_report(void)
{
	if (!PROFI_LOAD(profi_registry.started) && read_environment())
		start_once(false);
	return PROFI_LOAD(profi_registry.started) && profi_registry.enabled;
}

int profi_ensure_started(void)
{
	bool is_inside = false;

	if (!PROFI_LOAD(profi_registry.started))
		profi_on_spare_stack(start, &is_inside);
	if (is_inside)
		return -EAGAIN;
	return profi_registry.enabled ? 0 : -ENOTSUP;
}

int profi_has_started(void)
{
	return PROFI_LOAD(profi_registry.started);
}

struct attachment {
	struct prof_impl_log **self;
	int error;
};

static void attach(void *arg)
{
	struct attachment *attachment = arg;

	attachment->error = profi_threads_attach(attachment->self);
}

int profi_attach(struct prof_impl_log **self)
{
	PROFI_GUARDED();
	struct attachment attachment = {self, profi_ensure_started()};

	if (attachment.error)
		return attachment.error;
	if (profi_own_log())
		attach(&attachment);
	else
		profi_on_spare_stack(attach, &attachment);
	return attachment.error;
}

const char *profi_setting_named(const char *name)
{
	PROFI_GUARDED();
	const struct profi_setting *setting = profi_setting_find(name);

	profi_ensure_started();
	return setting ? profi_setting_text(setting) : NULL;
}

static int change_pause(bool deeper)
{
	PROFI_GUARDED();
	struct profi_registry *registry = &profi_registry;
	int error = 0;

	if (profi_ensure_started())
		return 0;
	profi_read_at_edge();
	profi_lock();
	PROFI_TELL(leaves, (NULL));
	if (deeper && !registry->pause_depth)
		registry->pause_ticks = profi_now();
	if (!deeper && registry->pause_depth == 1)
		registry->paused_ticks += profi_since(profi_now(), registry->pause_ticks);
	if (deeper || registry->pause_depth) {
		PROF_IMPL_STORE(registry->pause_depth,
				deeper ? registry->pause_depth + 1 : registry->pause_depth - 1);
		profi_notify();
	} else {
		error = -EINVAL;
	}
	profi_unlock();
	return error;
}

int profi_pause(void)
{
	return change_pause(true);
}

int profi_resume(void)
{
	return change_pause(false);
}

/* No thread may touch another's log, so each clears its own when it next records. */
static void reset(void)
{
	profi_retired_forget();
	profi_peaks_restart();
	profi_registry.pause_ticks = profi_now();
	PROF_IMPL_STORE(profi_registry.begin_ticks, profi_registry.pause_ticks);
	profi_registry.paused_ticks = 0;
	PROF_IMPL_STORE(profi_registry.resets, profi_registry.resets + 1);
	PROFI_TELL(reset, ());
	profi_notify();
}

int profi_reset(void)
{
	PROFI_GUARDED();

	if (profi_ensure_started() == 0) {
		profi_read_at_edge();
		profi_lock();
		reset();
		profi_unlock();
		PROFI_TELL(after_reset, ());
	}
	return 0;
}

/*
 * The lock is not held across a fork: another library's handler may wait for a thread that needs
 * it. So a thread may have been stopped anywhere. What it had linked in is whole, as the arena
 * requires, and the rest is dropped.
 */
void profi_after_fork(void)
{
	PROFI_GUARDED();

	if (profi_lock_claim(profi_after_fork))
		profi_registry.arena.left = profi_registry.wall_arena.left = 0;
	profi_streams_after_fork();
	profi_retired_abandon();
	profi_memos_abandon();
	profi_lock();
	PROFI_TELL(leave_parent, ());
	origin_ns = 0;
	PROFI_TELL(after_fork, ());
	profi_threads_claim();
	profi_registry.forked = true;
	profi_job_leave();
	profi_problems_forget();
	if (!profi_registry.started) {
		has_read_environment = starting = profi_registry.enabled = false;
		profi_registry.logs = profi_registry.main_log = NULL;
	} else if (profi_registry.enabled) {
		profi_run_begin();
		profi_threads_after_fork();
		reset();
	}
	profi_unlock();
}

void profi_load(void)
{
	PROFI_GUARDED();

	profi_streams_note();
	profi_lock_claim(profi_after_fork);
	observe_features();
	profi_names_get(&profi_registry.stages, "main");
	pthread_atfork(NULL, NULL, profi_after_fork);
	PROFI_TELL(load, ());
}
