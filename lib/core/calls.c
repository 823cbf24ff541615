/* SPDX-License-Identifier: MIT */
/* The table of this copy's calls, and the public functions that go through the elected one. */
#include "core/calls.h"

#include "core/counts.h"
#include "core/device.h"
#include "core/hooks.h"
#include "core/job.h"
#include "core/life.h"
#include "core/metadata.h"
#include "core/peaks.h"
#include "core/query.h"
#include "core/record.h"
#include "core/services.h"
#include "core/settings.h"
#include "core/switches.h"
#include "core/threads.h"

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
