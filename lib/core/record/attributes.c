/* SPDX-License-Identifier: MIT */
/* Annotations: events named key=value, which are ended by their key alone. */
#include <stdlib.h>
#include <string.h>

#include "base/guard.h"
#include "core/record/macros.h"
#include "core/record/stack.h"
#include "core/record/start.h"
#include "core/record/stop.h"
#include "core/record/sync.h"
#include "core/state/lookup.h"
#include "core/state/problems.h"

/* 0 if the name is refused. */
static prof_event_t event_of(const struct profi_name *key, const char *value, const char *file,
			     int line)
{
	PROFI_KEEP_ERRNO();
	size_t value_length = strnlen(value, PROFI_MAX_NAME_LENGTH);
	size_t size = key->length + value_length + 2;
	const struct profi_name *event = NULL;
	char small[256];
	char *name = size <= sizeof small ? small : malloc(size);

	if (name) {
		memcpy(name, key->text, key->length);
		name[key->length] = '=';
		memcpy(name + key->length + 1, value, value_length);
		name[size - 1] = '\0';
		event = profi_register(&profi_registry.events, name, file, line);
	} else {
		profi_problem_no_memory(key->text);
	}
	if (name != small)
		free(name);
	return event ? event->id : 0;
}

void profi_attr_begin(struct prof_impl_log *self, const char *key, const char *value,
		      const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	const struct profi_name *name = profi_register(&profi_registry.texts, key, file, line);
	prof_event_t event = 0;

	if (!name)
		return;
	profi_log_sync(log);
	if (value)
		event = event_of(name, value, file, line);
	else
		profi_problem(PROFI_BAD_NAME, key, file, line,
			      "the value is NULL; the annotation is ignored");
	if (profi_stack_push(log, &log->attributes, name, event, file, line) && event)
		profi_start(self, event, file, line);
}

void profi_attr_end(struct prof_impl_log *self, const char *key, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	const struct profi_name *name = profi_register(&profi_registry.texts, key, file, line);
	struct profi_stack *stack = &log->attributes;
	uint32_t position;
	prof_event_t event;

	if (!name)
		return;
	profi_log_sync(log);
	if (stack->dropped) {
		stack->dropped--;
		return;
	}
	for (position = stack->depth; position && stack->entries[position - 1].name != name;)
		position--;
	if (!position) {
		profi_problem(
			PROFI_STRAY_STOP, key, file, line,
			"this thread has no open annotation with this key; the call is ignored");
		return;
	}
	event = stack->entries[position - 1].event;
	profi_stack_remove(stack, position - 1);
	if (event)
		profi_stop(self, event, file, line);
}
