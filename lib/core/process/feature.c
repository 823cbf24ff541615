/* SPDX-License-Identifier: MIT */
/* The core's own settings, and when it looks for other releases. */
#include "core/state/feature.h"
#include "core/process/life.h"
#include "core/process/outputs.h"
#include "core/process/releases.h"
#include "core/record/budget.h"
#include "core/record/switches.h"

static bool prepare(void)
{
	profi_releases_look();
	return true;
}

static const struct profi_observer observer = {
	.prepare = prepare,
	.before_report = profi_releases_look,
	.finish = profi_releases_look,
	.after_fork = profi_releases_after_fork,
};

const struct profi_feature profi_process_feature = {
	.settings =
		PROFI_SETTINGS(&profi_output_setting, &profi_enable_setting, &profi_strict_setting,
			       &profi_clock_setting, &profi_events_off_setting,
			       &profi_classes_off_setting, &profi_budget_setting),
	.observer = &observer,
};
