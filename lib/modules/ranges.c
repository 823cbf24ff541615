/* SPDX-License-Identifier: MIT */
#include "modules/ranges.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/guard.h"

enum {
	FIRST_ROOM = 16,
	MAX_ROOM = 16384,
};

__thread struct profi_ranges *profi_own_ranges;

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t end_key;
static bool has_key;

static void thread_ends(void *arg)
{
	struct profi_ranges *ranges = arg;

	/* The program's destructors may come after this one, and end what is open. */
	if (!ranges->has_waited) {
		ranges->has_waited = true;
		pthread_setspecific(end_key, ranges);
		return;
	}
	profi_own_ranges = NULL;
	for (size_t i = 0; i < ranges->stack_count; i++)
		free(ranges->stacks[i].events);
	free(ranges->stacks);
	free(ranges);
}

static void make_key(void)
{
	has_key = pthread_key_create(&end_key, thread_ends) == 0;
}

/* Threads that end later need the destructor. */
__attribute__((constructor(102))) static void stay_loaded(void)
{
	PROFI_KEEP_ERRNO();

	profi_stay_loaded();
}

static void lack_memory(const char *name)
{
	profi_core()->module_problem(PROFI_OUT_OF_MEMORY, name,
				     "an annotation is dropped, for want of memory");
}

struct profi_ranges *profi_ranges_attach(void)
{
	PROFI_KEEP_ERRNO();
	struct prof_impl_log *log = profi_self();
	struct profi_ranges *ranges = log ? calloc(1, sizeof *ranges) : NULL;

	if (log && !ranges)
		lack_memory("");
	if (!ranges)
		return NULL;
	ranges->log = log;
	pthread_once(&key_once, make_key);
	if (has_key)
		pthread_setspecific(end_key, ranges);
	return profi_own_ranges = ranges;
}

static bool add_stacks(struct profi_ranges *ranges, size_t count)
{
	struct profi_range_stack *stacks = realloc(ranges->stacks, count * sizeof *stacks);

	if (!stacks)
		return false;
	memset(stacks + ranges->stack_count, 0, (count - ranges->stack_count) * sizeof *stacks);
	ranges->stacks = stacks;
	ranges->stack_count = count;
	return true;
}

static bool add_room(struct profi_range_stack *stack)
{
	size_t room = stack->room ? 2 * stack->room : FIRST_ROOM;
	prof_event_t *events = realloc(stack->events, room * sizeof *events);

	if (!events)
		return false;
	stack->events = events;
	stack->room = room;
	return true;
}

int profi_ranges_push_slowly(struct profi_ranges *ranges, size_t domain, prof_event_t event)
{
	PROFI_KEEP_ERRNO();
	const char *name = event ? prof_event_name(event) : "";
	struct profi_range_stack *stack;
	size_t level;

	if (domain >= ranges->stack_count && !add_stacks(ranges, domain + 1)) {
		lack_memory(name);
		return -1;
	}
	stack = &ranges->stacks[domain];
	level = stack->depth++;
	if (level >= MAX_ROOM) {
		profi_core()->module_problem(PROFI_DEPTH_LIMIT, name,
					     "16,384 annotations are open; the call is dropped");
	} else if (level > stack->room || (level == stack->room && !add_room(stack))) {
		lack_memory(name);
	} else {
		stack->events[level] = event;
		profi_range_start(ranges, event);
	}
	return (int)level;
}

int profi_ranges_pop_none(const char *name)
{
	profi_core()->module_problem(PROFI_STRAY_STOP, name,
				     "it ended, but none was open on this thread; this is ignored");
	return -1;
}

/* The core judges a stop that is out of order or has no start. */
void profi_ranges_stop(struct profi_ranges *ranges, prof_event_t event)
{
	struct profi_range_stack *stack = ranges->stacks;
	size_t above = stack ? stack->depth : 0;

	if (stack && above > stack->room) {
		stack->depth--;
		return;
	}
	while (above && stack->events[above - 1] != event)
		above--;
	if (above) {
		for (; above < stack->depth; above++)
			stack->events[above - 1] = stack->events[above];
		stack->depth--;
	}
	profi_range_stop(ranges, event);
}
