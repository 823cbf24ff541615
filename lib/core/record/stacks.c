/* SPDX-License-Identifier: MIT */
#include "core/record/stacks.h"

#include <stdlib.h>
#include <string.h>

#include "base/guard.h"
#include "core/record/cost.h"
#include "core/record/edges.h"
#include "core/record/hooks.h"
#include "core/record/start.h"
#include "core/record/stop.h"
#include "core/record/sync.h"
#include "core/record/visits.h"
#include "core/state/lookup.h"
#include "core/state/problems.h"

enum {
	FIRST_CAPACITY = 16
};

static bool make_room(struct profi_log *log, struct profi_stack *stack)
{
	uint32_t capacity = stack->capacity ? 2 * stack->capacity : FIRST_CAPACITY;
	struct profi_stack_entry *entries;

	if (stack->entries && stack->depth < stack->capacity)
		return true;
	entries = profi_arena_grow(&log->arena, stack->entries, stack->depth * sizeof *entries,
				   capacity * sizeof *entries);
	if (entries) {
		stack->entries = entries;
		stack->capacity = capacity;
	}
	return entries != NULL;
}

bool profi_stack_push(struct profi_log *log, struct profi_stack *stack,
		      const struct profi_name *name, prof_event_t event, const char *file, int line)
{
	struct profi_stack_entry *last = stack->depth ? &stack->entries[stack->depth - 1] : NULL;

	if (stack->dropped || stack->depth == PROFI_MAX_DEPTH) {
		profi_problem(
			PROFI_DEPTH_LIMIT, name->text, file, line,
			"nested more than %d deep, or inside one that was dropped; it is ignored",
			PROFI_MAX_DEPTH);
	} else if (last && last->name == name && last->event == event) {
		last->repeats++;
		return true;
	} else if (make_room(log, stack)) {
		stack->entries[stack->depth++] = (struct profi_stack_entry){name, event, 0};
		return true;
	} else {
		profi_problem_no_memory(name->text);
	}
	stack->dropped++;
	return false;
}

static void remove_entry(struct profi_stack *stack, uint32_t position)
{
	struct profi_stack_entry *entry = &stack->entries[position];

	if (entry->repeats)
		entry->repeats--;
	else
		memmove(entry, entry + 1, (--stack->depth - position) * sizeof *entry);
}

static void push_stage(struct profi_log *log, const char *name, const char *file, int line)
{
	const struct profi_name *stage = profi_register(&profi_registry.stages, name, file, line);

	profi_log_sync(log);
	/* A name that was refused pushes the present stage again, so that its pop still pairs. */
	if (!profi_stack_push(log, &log->stage_stack, stage ? stage : profi_stage_wanted(log), 0,
			      file, line) ||
	    !profi_stage_settle(log))
		return;
	if (stage)
		prof_impl_add(&profi_stage_of(log->head.stage)->pushes, 1);
	profi_hooks_stage(log);
}

void profi_stage_push(struct prof_impl_log *self, const char *name, const char *file, int line)
{
	uint64_t begun = profi_stretch_begin(profi_log_of(self));

	profi_read_at_edge();
	push_stage(profi_log_of(self), name, file, line);
	profi_stretch_end(profi_log_of(self), begun);
}

void profi_stage_pop(struct prof_impl_log *self, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	struct profi_stack *stack = &log->stage_stack;
	uint64_t begun = profi_stretch_begin(log);

	profi_read_at_edge();
	profi_log_sync(log);
	if (stack->dropped) {
		stack->dropped--;
	} else if (!stack->depth) {
		profi_problem(PROFI_STRAY_POP, "main", file, line,
			      "this thread has no stage to pop; the call is ignored");
	} else {
		remove_entry(stack, stack->depth - 1);
		if (profi_stage_settle(log))
			profi_hooks_stage(log);
	}
	profi_stretch_end(log, begun);
}

/* 0 if the name is refused. */
static prof_event_t event_of(struct profi_log *log, const struct profi_name *key, const char *value,
			     const char *file, int line)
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
		event = profi_event_named(log, name, file, line);
	} else {
		profi_problem_no_memory(key->text);
	}
	if (name != small)
		free(name);
	return event ? event->id : 0;
}

/* Each of these two gives the event to start or stop, or 0. */
static prof_event_t push_attribute(struct profi_log *log, const char *key, const char *value,
				   const char *file, int line)
{
	const struct profi_name *name = profi_register(&profi_registry.texts, key, file, line);
	prof_event_t event = 0;

	if (!name)
		return 0;
	profi_log_sync(log);
	if (value)
		event = event_of(log, name, value, file, line);
	else
		profi_problem(PROFI_BAD_NAME, key, file, line,
			      "the value is NULL; the annotation is ignored");
	return profi_stack_push(log, &log->attributes, name, event, file, line) ? event : 0;
}

static prof_event_t remove_attribute(struct profi_log *log, const char *key, const char *file,
				     int line)
{
	const struct profi_name *name = profi_register(&profi_registry.texts, key, file, line);
	struct profi_stack *stack = &log->attributes;
	uint32_t position;
	prof_event_t event;

	if (!name)
		return 0;
	profi_log_sync(log);
	if (stack->dropped) {
		stack->dropped--;
		return 0;
	}
	for (position = stack->depth; position && stack->entries[position - 1].name != name;)
		position--;
	if (!position) {
		profi_problem(
			PROFI_STRAY_STOP, key, file, line,
			"this thread has no open annotation with this key; the call is ignored");
		return 0;
	}
	event = stack->entries[position - 1].event;
	remove_entry(stack, position - 1);
	return event;
}

void profi_attr_begin(struct prof_impl_log *self, const char *key, const char *value,
		      const char *file, int line)
{
	uint64_t begun = profi_stretch_begin(profi_log_of(self));
	prof_event_t event = push_attribute(profi_log_of(self), key, value, file, line);

	profi_stretch_end(profi_log_of(self), begun);
	if (event)
		profi_start(self, event, file, line);
}

void profi_attr_end(struct prof_impl_log *self, const char *key, const char *file, int line)
{
	uint64_t begun = profi_stretch_begin(profi_log_of(self));
	prof_event_t event = remove_attribute(profi_log_of(self), key, file, line);

	profi_stretch_end(profi_log_of(self), begun);
	if (event)
		profi_stop(self, event, file, line);
}
