/* SPDX-License-Identifier: MIT */
/*
 * PROF_HOTSPOTS, and the callers of MPI. Given by its variable, sampling begins as the library is
 * loaded. That does not start prof, so the program can still give its settings.
 */
#include <stdlib.h>

#include "base/elf/code.h"
#include "base/values.h"
#include "core/process/life.h"
#include "core/process/unrecorded.h"
#include "core/state/feature.h"
#include "services/hotspots/callers.h"
#include "services/hotspots/collect.h"
#include "services/hotspots/threads.h"

/* Or the samples could keep step with a program whose work repeats in a round time. */
#define PERIOD_STRETCH 1.0137

static const char *check_rate(const char *value)
{
	double rate = profi_take_real(&value);

	if (rate < 0 || *value)
		return "is not a number";
	return rate == 0 || (rate >= 1 && rate <= 10000) ? NULL
							 : "is not 0 or a rate from 1 to 10000";
}

static struct profi_setting setting =
	PROFI_SETTING("hotspots", "PROF_HOTSPOTS", "0", check_rate,
		      "samples a second of the running code; 200 under prof run",
		      .is_fixed_at_start = true, .under_run = "200");

static void begin(const char *rate)
{
	double hz = profi_take_real(&rate);
	uint64_t period_ns = hz > 0 ? (uint64_t)(PERIOD_STRETCH * 1e9 / hz) : 0;

	if (period_ns == profi_sampling_period_ns())
		return;
	profi_sampling_begin(period_ns);
	profi_note_sampling(profi_sampling_period_ns() != 0);
}

static void load(void)
{
	const char *rate = secure_getenv(setting.variable);

	profi_note_sampling(false);
	if (!rate || !*rate || check_rate(rate) || profi_is_shell_or_launcher() ||
	    !profi_setting_will_be_on(&profi_enable_setting))
		return;
	begin(rate);
	profi_lock();
	if (profi_sampling_period_ns() && !profi_registry.started)
		profi_mark_origin();
	profi_unlock();
}

static void start(void)
{
	begin(profi_setting_text(&setting));
}

static void stay_off(void)
{
	begin("0");
}

static void after_fork(void)
{
	profi_sampling_after_fork();
	profi_note_sampling(profi_sampling_period_ns() != 0);
	if (profi_sampling_period_ns() && !profi_registry.started)
		profi_mark_origin();
}

static void reset(void)
{
	profi_sampling_restart();
	profi_callers_restart();
}

static void catch_up(struct profi_log *log)
{
	if (!log->head.samples && !log->has_ended)
		profi_sampling_bind(log);
}

static void thread_ends(struct profi_log *log)
{
	log->has_ended = true;
	profi_sampling_unbind(log);
}

static void unloaded(void)
{
	profi_sampling_settle(NULL);
	if (profi_code_lock()) {
		profi_code_forget_addresses();
		profi_code_unlock();
	}
}

/* A program's own events say where its calls are made, at no cost in symbols. */
static int annotate(struct profi_profile *profile)
{
	bool is_sampled = profi_sampling_period_ns() != 0;
	int error = is_sampled ? profi_hot_spots_collect(profile) : 0;

	if (!error && (is_sampled || !profi_profile_has_own_events(profile)))
		error = profi_callers_collect(profile);
	return error;
}

static const struct profi_observer observer = {
	.load = load,
	.start = start,
	.stay_off = stay_off,
	.after_fork = after_fork,
	.new_origin = profi_sampling_restart,
	.reset = reset,
	.annotate = annotate,
	.thread_begins = profi_sampling_add_new_thread,
	.loaded = profi_sampling_find_threads,
	.unloaded = unloaded,
	.leaves = profi_sampling_settle,
	.new_caller = profi_caller_new,
	.catch_up = catch_up,
	.thread_ends = thread_ends,
};

const struct profi_feature profi_hotspots_feature = {
	.settings = PROFI_SETTINGS(&setting),
	.observer = &observer,
};
