/* SPDX-License-Identifier: MIT */
/* The table of this copy's calls, and the public functions that go through the elected one. */
#include "core/process/calls.h"

#include "base/guard.h"
#include "base/heap.h"
#include "core/process/answers.h"
#include "core/process/detours.h"
#include "core/process/ending.h"
#include "core/process/function_events.h"
#include "core/process/handover.h"
#include "core/process/life.h"
#include "core/process/merge.h"
#include "core/process/reporting.h"
#include "core/process/unrecorded.h"
#include "core/record/end_call.h"
#include "core/record/hooks.h"
#include "core/record/messages.h"
#include "core/record/stacks.h"
#include "core/record/start.h"
#include "core/record/stop.h"
#include "core/record/switches.h"
#include "core/record/work.h"
#include "core/state/configure.h"
#include "core/state/lookup.h"
#include "core/state/metadata.h"
#include "core/state/peaks.h"

/* clang-format off */
#define ENTRY(result, name, ...) .name = profi_##name,
const struct profi_calls profi_own_calls = {
	.features = profi_features,
	.heap = &profi_own_heap,
	PROFI_PUBLIC_CALLS(ENTRY)
	PROFI_INNER_CALLS(ENTRY)
};

/* NOLINTBEGIN(bugprone-macro-parentheses): these are parts of a definition */
#define PUBLIC(result, name, parameters, arguments) \
	result prof_##name parameters { return profi_core()->name arguments; }
/* NOLINTEND(bugprone-macro-parentheses) */

PROFI_PUBLIC_CALLS(PUBLIC)
/* clang-format on */

const void *profi_feature_calls(const struct profi_feature *own)
{
	size_t position = 0;

	while (profi_features[position] != own)
		position++;
	return profi_core()->features[position]->calls;
}

const void *profi_elect_module(const char *role, const void *offer, const void **known)
{
	if (!PROFI_LOAD(*known)) {
		PROFI_KEEP_ERRNO();

		profi_stay_loaded();
		PROF_IMPL_STORE(*known, profi_core()->claim(role, offer));
	}
	return PROFI_LOAD(*known);
}
