/* SPDX-License-Identifier: MIT */
/* The stacks of stages and of annotations. */
#ifndef PROFI_STACK_H
#define PROFI_STACK_H

#include "core/record/log.h"

/* An entry that cannot be kept is counted in dropped, and is a problem. */
bool profi_stack_push(struct profi_log *log, struct profi_stack *stack,
		      const struct profi_name *name, prof_event_t event, const char *file,
		      int line);
void profi_stack_remove(struct profi_stack *stack, uint32_t position);

#endif
