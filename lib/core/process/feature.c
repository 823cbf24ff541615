/* SPDX-License-Identifier: MIT */
/* The core's own settings. */
#include "core/state/feature.h"
#include "core/process/life.h"
#include "core/process/outputs.h"
#include "core/record/budget.h"
#include "core/record/switches.h"

const struct profi_feature profi_process_feature = {
	.settings =
		PROFI_SETTINGS(&profi_output_setting, &profi_enable_setting, &profi_strict_setting,
			       &profi_clock_setting, &profi_events_off_setting,
			       &profi_classes_off_setting, &profi_budget_setting),
};
