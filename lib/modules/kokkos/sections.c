/* SPDX-License-Identifier: MIT */
/* Sections need not nest, and any thread may stop one, so each holds a ticket. */
#include <pthread.h>
#include <stdlib.h>

#include "base/handles.h"
#include "modules/kokkos/module.h"

struct section {
	struct profi_handle link;
	prof_event_t event;
	uint64_t depth; /* starts that have had no stop */
	struct profi_ticket ticket;
	uint64_t start_ticks;
};

/* An id of 0 is none. The mutex comes before the core's lock. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct profi_handles sections;
static uint32_t last_id;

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

static const void *key_of(uint32_t id)
{
	return (const void *)(uintptr_t)id;
}

/* Gives the id, or 0 for want of memory. */
static uint32_t add(struct section *section)
{
	uint32_t id;

	lock();
	do
		id = ++last_id; /* which may wrap around */
	while (!id || profi_handles_find(&sections, key_of(id)));
	if (!profi_handles_add(&sections, &section->link, key_of(id)))
		id = 0;
	unlock();
	return id;
}

static struct section *find(uint32_t id)
{
	struct section *section = profi_handles_find(&sections, key_of(id));

	if (id && !section)
		profi_core()->module_problem(
			PROFI_BAD_HANDLE, "Kokkos section",
			"it was destroyed or never created; the call is ignored");
	return section;
}

static void finish(void *record)
{
	struct section *section = record;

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
	struct section *section = event ? calloc(1, sizeof *section) : NULL;

	if (section)
		section->event = event;
	*id = section ? add(section) : 0;
	if (event && !*id) {
		free(section);
		profi_core()->module_problem(PROFI_OUT_OF_MEMORY, prof_event_name(event),
					     "the section is not timed, for want of memory");
	}
}

void kokkosp_start_profile_section(uint32_t id)
{
	struct prof_impl_log *self = profi_self();
	PROFI_OWN_WORK(self);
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
	struct prof_impl_log *self = profi_self();
	PROFI_OWN_WORK(self);
	struct section *section;

	if (!self)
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
		free(profi_handles_take(&sections, key_of(id)));
	}
	unlock();
}

void profi_kokkos_stop_sections(void)
{
	if (!profi_self())
		return;
	lock();
	profi_handles_visit(&sections, finish);
	unlock();
}
