/* SPDX-License-Identifier: MIT */
#include "core/record/stack.h"

#include <string.h>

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

void profi_stack_remove(struct profi_stack *stack, uint32_t position)
{
	struct profi_stack_entry *entry = &stack->entries[position];

	if (entry->repeats)
		entry->repeats--;
	else
		memmove(entry, entry + 1, (--stack->depth - position) * sizeof *entry);
}
