/* SPDX-License-Identifier: MIT */
/* The core's own settings, and its parts that follow the life of the process as observers. */
#include "core/state/feature.h"
#include "base/heap.h"
#include "base/phrase.h"
#include "base/units.h"
#include "core/outputs/outputs.h"
#include "core/outputs/releases.h"
#include "core/process/children.h"
#include "core/process/ending.h"
#include "core/process/life.h"
#include "core/process/signals.h"
#include "core/record/budget.h"
#include "core/record/switches.h"

#define PROFI_SUSPENDED PROFI_PROBLEM_KIND("suspended")

static void load(void)
{
	profi_observe(&profi_children_observer);
}

static void configure(void)
{
	profi_heap_reserve();
	profi_signals_apply();
}

static void after_fork(void)
{
	profi_releases_after_fork();
	profi_ending_after_fork();
}

static bool prepare(void)
{
	profi_releases_look();
	return true;
}

static int collect(struct profi_profile *profile)
{
	uint64_t ns = profi_clock_suspended_ns(&profi_registry.clock);
	const struct profi_phrase message = profi_phrase_of(
		"the machine was suspended for %s; the elapsed time, and calls that "
		"were open then, may include that",
		profi_figure_time((double)ns).text);

	return ns ? profi_profile_add_problem(profile, PROFI_SUSPENDED, "", message.text, 1) : 0;
}

static const struct profi_observer observer = {
	.prepare = prepare,
	.before_report = profi_releases_look,
	.finish = profi_releases_look,
	.collect = collect,
	.load = load,
	.configure = configure,
	.after_fork = after_fork,
};

const struct profi_feature profi_process_feature = {
	.settings = PROFI_SETTINGS(&profi_output_setting, &profi_enable_setting,
				   &profi_strict_setting, &profi_clock_setting,
				   &profi_events_off_setting, &profi_classes_off_setting,
				   &profi_budget_setting, &profi_signals_setting),
	.observer = &observer,
};
