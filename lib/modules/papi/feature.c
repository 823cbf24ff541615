/* SPDX-License-Identifier: MIT */
/* PROF_PAPI: counters, with PAPI as their source. */
#include <string.h>

#include "core/state/feature.h"
#include "services/counters/counters.h"

static const char *check_one_counter(const char *value)
{
	return strchr(value, ',') ? "names more than one counter" : profi_counters_check(value);
}

static struct profi_setting events =
	PROFI_SETTING("papi", "PROF_PAPI", "", profi_counters_check,
		      "PAPI events to count, separated by commas", .is_fixed_at_start = true);

static struct profi_setting flops =
	PROFI_SETTING("papi-flops", "PROF_PAPI_FLOPS", "", check_one_counter,
		      "the PAPI event that gives the flops", .is_fixed_at_start = true);

static bool prepare(void)
{
	const char *list = profi_setting_text(&events), *of_flops = profi_setting_text(&flops);

	return !(*list || *of_flops) || !profi_counter_source.prepare ||
	       profi_counter_source.prepare(list, of_flops);
}

static void configure(void)
{
	profi_counters_start(profi_setting_text(&events), profi_setting_text(&flops));
}

static const struct profi_observer observer = {.prepare = prepare, .configure = configure};

const struct profi_feature profi_papi_feature = {
	.settings = PROFI_SETTINGS(&events, &flops),
	.observer = &observer,
};
