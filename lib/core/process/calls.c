/* SPDX-License-Identifier: MIT */
/* The table of this copy's calls, and the public functions that go through the elected one. */
#include "core/process/calls.h"

#include "core/process/job.h"
#include "core/process/life.h"
#include "core/process/threads.h"
#include "core/record/counts.h"
#include "core/record/device.h"
#include "core/record/hooks.h"
#include "core/record/record.h"
#include "core/record/switches.h"
#include "core/snapshot/query.h"
#include "core/state/metadata.h"
#include "core/state/peaks.h"
#include "core/state/services.h"
#include "core/state/settings.h"

/* clang-format off */
#define ENTRY(result, name, ...) .name = profi_##name,
const struct profi_calls profi_own_calls = {
	.size = sizeof profi_own_calls,
	PROFI_PUBLIC_CALLS(ENTRY)
	PROFI_SIZED_CALLS(ENTRY)
	PROFI_LOG_CALLS(ENTRY)
	PROFI_MODULE_CALLS(ENTRY)
};

/* NOLINTBEGIN(bugprone-macro-parentheses): these are parts of a definition */
#define PUBLIC(result, name, parameters, arguments) \
	result prof_##name parameters { return profi_core()->name arguments; }
#define SIZED(result, name, parameters, arguments) \
	result prof_##name##_sized parameters { return profi_core()->name arguments; }
/* NOLINTEND(bugprone-macro-parentheses) */

PROFI_PUBLIC_CALLS(PUBLIC)
PROFI_SIZED_CALLS(SIZED)
/* clang-format on */
