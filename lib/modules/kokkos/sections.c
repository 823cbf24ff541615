/* SPDX-License-Identifier: MIT */
/* Sections need not nest, and any thread may stop one, so each holds a ticket. */
#include <pthread.h>
#include <stdlib.h>

#include "modules/kokkos/module.h"

struct section {
	bool exists;
	prof_event_t event;
	uint32_t next_free;
	uint64_t depth; /* starts that have had no stop */
	struct profi_ticket ticket;
	uint64_t start_ticks;
};

/* An id is one more than a position, so 0 is none. The mutex comes before the core's lock. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct section *sections;
static uint32_t count, capacity, first_free;

static void lock(void)
{
	pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
	pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void survive_forks(void)
{
	pthread_atfork(lock, unlock, unlock);
}

static uint32_t new_id(void)
{
	uint32_t id = first_free;

	if (id) {
		first_free = sections[id - 1].next_free;
		return id;
	}
	if (count == capacity) {
		uint32_t more = 2 * capacity + 16;
		struct section *moved =
			more > capacity ? realloc(sections, more * sizeof *moved) : NULL;

		if (!moved)
			return 0;
		sections = moved;
		capacity = more;
	}
	return ++count;
}

static struct section *find(uint32_t id)
{
	if (id && id <= count && sections[id - 1].exists)
		return &sections[id - 1];
	if (id)
		profi_core()->module_problem(
			PROFI_BAD_HANDLE, "Kokkos section",
			"it was destroyed or never created; the call is ignored");
	return NULL;
}

static void finish(struct section *section)
{
	if (section->depth)
		profi_core()->ticket_record(
			profi_self(), &section->ticket,
			profi_since(profi_core()->read_clock(), section->start_ticks),
			PROFI_CALL_OVERLAPPING);
	section->depth = 0;
}

void kokkosp_create_profile_section(const char *label, uint32_t *id)
{
	PROFI_KEEP_ERRNO();
	prof_event_t event = profi_kokkos_event(
		PROFI_KOKKOS_SECTION, PROFI_PARTS(profi_kokkos_label(label), " (section)"));

	*id = 0;
	if (!event)
		return;
	lock();
	*id = new_id();
	if (*id)
		sections[*id - 1] = (struct section){.exists = true, .event = event};
	unlock();
	if (!*id)
		profi_core()->module_problem(PROFI_OUT_OF_MEMORY, prof_event_name(event),
					     "the section is not timed, for want of memory");
}

void kokkosp_start_profile_section(uint32_t id)
{
	struct prof_impl_log *self = profi_self();
	struct section *section;

	if (!self)
		return;
	lock();
	section = find(id);
	if (section && !section->depth++) {
		profi_core()->ticket_open(self, section->event, &section->ticket);
		section->start_ticks = profi_core()->read_clock();
	}
	unlock();
}

void kokkosp_stop_profile_section(uint32_t id)
{
	struct section *section;

	if (!profi_self())
		return;
	lock();
	section = find(id);
	if (section && !section->depth)
		profi_core()->module_problem(PROFI_STRAY_STOP, prof_event_name(section->event),
					     "a stop of a section that is not running is ignored");
	else if (section && section->depth == 1)
		finish(section);
	else if (section)
		section->depth--;
	unlock();
}

void kokkosp_destroy_profile_section(uint32_t id)
{
	struct section *section;

	if (!profi_self())
		return;
	lock();
	section = find(id);
	if (section) {
		finish(section);
		*section = (struct section){.next_free = first_free};
		first_free = id;
	}
	unlock();
}

void profi_kokkos_stop_sections(void)
{
	if (!profi_self())
		return;
	lock();
	for (uint32_t i = 0; i < count; i++)
		finish(&sections[i]);
	unlock();
}
