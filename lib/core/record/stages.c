/* SPDX-License-Identifier: MIT */
/* Pushing and popping stages. */
#include "core/record/hooks.h"
#include "core/record/macros.h"
#include "core/record/stack.h"
#include "core/record/sync.h"
#include "core/record/visits.h"
#include "core/state/lookup.h"
#include "core/state/problems.h"
#include "profile/metrics.h"

void profi_stage_push(struct prof_impl_log *self, const char *name, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	const struct profi_name *stage = profi_register(&profi_registry.stages, name, file, line);

	profi_log_sync(log);
	/* A name that was refused pushes the present stage again, so that its pop still pairs. */
	if (!profi_stack_push(log, &log->stage_stack, stage ? stage : profi_stage_wanted(log), 0,
			      file, line) ||
	    !profi_stage_settle(log))
		return;
	if (stage)
		prof_impl_add(&profi_stage_of(self->stage)->pushes, 1);
	profi_hooks_stage(log);
}

void profi_stage_pop(struct prof_impl_log *self, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	struct profi_stack *stack = &log->stage_stack;

	profi_log_sync(log);
	if (stack->dropped) {
		stack->dropped--;
	} else if (!stack->depth) {
		profi_problem(PROFI_STRAY_POP, "main", file, line,
			      "this thread has no stage to pop; the call is ignored");
	} else {
		profi_stack_remove(stack, stack->depth - 1);
		if (profi_stage_settle(log))
			profi_hooks_stage(log);
	}
}
