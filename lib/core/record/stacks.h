/* SPDX-License-Identifier: MIT */
/* A thread's two stacks: of stages, and of annotations, which are ended by their key alone. */
#ifndef PROFI_STACKS_H
#define PROFI_STACKS_H

#include "core/log/log.h"

/* An entry that cannot be kept is counted in dropped, and is a problem. */
bool profi_stack_push(struct profi_log *log, struct profi_stack *stack,
		      const struct profi_name *name, prof_event_t event, const char *file,
		      int line);

void profi_attr_begin(struct prof_impl_log *self, const char *key, const char *value,
		      const char *file, int line);
void profi_attr_end(struct prof_impl_log *self, const char *key, const char *file, int line);

void profi_stage_push(struct prof_impl_log *self, const char *name, const char *file, int line);
void profi_stage_pop(struct prof_impl_log *self, const char *file, int line);

#endif
