/* SPDX-License-Identifier: MIT */
/* What begins and ends on one thread: kernels, fences, regions and deep copies. */
#include <string.h>

#include "modules/kokkos/module.h"

enum {
	MAX_DEPTH = 1024
};

/* Kokkos does not say which region or copy ends. The depth counts on beyond the array. */
struct stack {
	size_t depth;
	prof_event_t events[MAX_DEPTH];
};

static __thread struct stack regions, copies;

/* Of the open copy, or 0 if it is not known. */
static __thread uint64_t copied_bytes;

/* No file and line, since the tool's own would only mislead. */
static prof_event_t start(prof_event_t event)
{
	if (event)
		prof_impl_event_start(event, NULL, 0);
	return event;
}

static void stop(uint64_t id)
{
	if (id)
		prof_impl_event_stop((prof_event_t)id, NULL, 0);
}

static uint64_t begin(enum profi_kokkos_kind kind, const char *label)
{
	return (uint64_t)start(profi_kokkos_event(kind, PROFI_PARTS(profi_kokkos_label(label))));
}

static void push(struct stack *stack, prof_event_t event)
{
	if (stack->depth < MAX_DEPTH)
		stack->events[stack->depth] = start(event);
	else if (event)
		profi_core()->module_problem(
			PROFI_DEPTH_LIMIT, prof_event_name(event),
			"too many Kokkos regions are open; the call is dropped");
	stack->depth++;
}

static void pop(struct stack *stack, const char *what)
{
	if (!stack->depth) {
		if (profi_self())
			profi_core()->module_problem(
				PROFI_STRAY_STOP, what,
				"it ended, but none was open on this thread; this is ignored");
	} else if (--stack->depth < MAX_DEPTH) {
		stop((uint64_t)stack->events[stack->depth]);
	}
}

/*
 * Kokkos gives a copy's size as its span, gaps included. It copies element by element, in a kernel,
 * if there may be gaps. Its only other kernel there shares out one block among the host's threads.
 */
static uint64_t begin_kernel(enum profi_kokkos_kind kind, const char *label)
{
	if (copied_bytes && !(label && strstr(label, "host_space_deepcopy")))
		copied_bytes = 0;
	return begin(kind, label);
}

#define PAIR(what, kind)                                                            \
	void kokkosp_begin_##what(const char *label, uint32_t device, uint64_t *id) \
	{                                                                           \
		(void)device;                                                       \
		*id = begin_kernel(kind, label);                                    \
	}                                                                           \
	void kokkosp_end_##what(uint64_t id)                                        \
	{                                                                           \
		stop(id);                                                           \
	}

PAIR(parallel_for, PROFI_KOKKOS_FOR)
PAIR(parallel_reduce, PROFI_KOKKOS_REDUCE)
PAIR(parallel_scan, PROFI_KOKKOS_SCAN)

/* The fence that Kokkos adds for a tool's sake would take the self time of the kernel around it. */
void kokkosp_begin_fence(const char *label, uint32_t device, uint64_t *id)
{
	(void)device;
	*id = label && strstr(label, "Kokkos Profile Tool Fence")
		      ? 0
		      : begin(PROFI_KOKKOS_FENCE, label);
}

void kokkosp_end_fence(uint64_t id)
{
	stop(id);
}

void kokkosp_push_profile_region(const char *label)
{
	push(&regions,
	     profi_kokkos_event(PROFI_KOKKOS_REGION, PROFI_PARTS(profi_kokkos_label(label))));
}

void kokkosp_pop_profile_region(void)
{
	pop(&regions, "Kokkos region");
}

void kokkosp_profile_event(const char *label)
{
	stop(begin(PROFI_KOKKOS_MARK, label));
}

void kokkosp_begin_deep_copy(struct profi_kokkos_space to_space, const char *to_label,
			     const void *to, struct profi_kokkos_space from_space,
			     const char *from_label, const void *from, uint64_t bytes)
{
	push(&copies, profi_kokkos_event(PROFI_KOKKOS_COPY,
					 PROFI_PARTS("deep_copy ", profi_kokkos_label(from_label),
						     " (", profi_kokkos_space_name(&from_space),
						     ") to ", profi_kokkos_label(to_label), " (",
						     profi_kokkos_space_name(&to_space), ")")));
	copied_bytes = to == from ? 0 : bytes;
}

void kokkosp_end_deep_copy(void)
{
	if (copied_bytes)
		prof_impl_bytes((int64_t)copied_bytes, NULL, 0);
	copied_bytes = 0;
	pop(&copies, "Kokkos deep copy");
}
