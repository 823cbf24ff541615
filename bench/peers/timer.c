/* SPDX-License-Identifier: MIT */
#include "timer.h"

#include <string.h>
#include <sys/mman.h>

#include "../measure.h"
#include "base/hash.h"
#include "tool.h"

enum {
	MAX_EVENTS = 4096,
	SLOTS = 2 * MAX_EVENTS,
	MAX_THREADS = 256,
};

const struct tool tool = {
	.name = "by hand",
	.lacks = {[FLOPS] = "counts no flops",
		  [FORTRAN_HANDLES] = "is for C only",
		  [FORTRAN_NAMES] = "is for C only"},
	.pairs = 8000,
	.period = 1,
};

_Thread_local struct timer *timers;

static struct timer *tables[MAX_THREADS];
static unsigned thread_count;
static struct site names[SLOTS];
static peer_event_t event_count;

peer_event_t peer_event(const char *name)
{
	size_t at = profi_hash_bytes(name, strlen(name)) % SLOTS;

	for (; names[at].name; at = (at + 1) % SLOTS)
		if (strcmp(names[at].name, name) == 0)
			return names[at].event;
	names[at] = (struct site){strdup(name), event_count++};
	if (!names[at].name || event_count > MAX_EVENTS)
		give_up("the timer has no room for \"%s\"", name);
	return names[at].event;
}

const char *tool_start(void)
{
	register_sites();
	tool_start_thread();
	return NULL;
}

void tool_start_thread(void)
{
	unsigned thread = __atomic_fetch_add(&thread_count, 1, __ATOMIC_RELAXED);

	/* calloc may touch every page, and the timer would be charged for events that it lacks. */
	timers = mmap(NULL, MAX_EVENTS * sizeof *timers, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (timers == MAP_FAILED || thread >= MAX_THREADS)
		give_up("the timer has no room for a thread");
	tables[thread] = timers;
}

bool tool_counted(uint64_t calls, uint64_t reentries)
{
	(void)reentries;
	for (unsigned thread = 0; thread < thread_count; thread++)
		for (peer_event_t event = 0; event < event_count; event++)
			calls -= tables[thread][event].calls;
	return calls == 0;
}
