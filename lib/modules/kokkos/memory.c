/* SPDX-License-Identifier: MIT */
/* Allocations, and the bytes in use in each memory space. */
#include "modules/kokkos/module.h"

static void change_level(const char *space, uint64_t added, uint64_t freed)
{
	PROFI_OWN_WORK(profi_self());
	PROFI_KEEP_ERRNO();
	struct profi_kokkos_name *name =
		profi_kokkos_name(PROFI_KOKKOS_TEXT, PROFI_PARTS("Kokkos ", space));
	uint64_t before, level, noted;

	if (!name)
		return;
	before = __atomic_load_n(&name->level, __ATOMIC_RELAXED);
	/* What was allocated before the tool listened may be freed too. */
	do
		level = before + added > freed ? before + added - freed : 0;
	while (!__atomic_compare_exchange_n(&name->level, &before, level, true, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED));
	/* Threads may reach the core in another order, and the last one must leave the truth. */
	do {
		noted = level;
		profi_core()->note_level(name->site.label, noted);
		level = __atomic_load_n(&name->level, __ATOMIC_RELAXED);
	} while (level != noted);
}

void kokkosp_allocate_data(struct profi_kokkos_space space, const char *label, const void *data,
			   uint64_t bytes)
{
	const char *name = profi_kokkos_space_name(&space);
	prof_event_t event =
		profi_kokkos_event(PROFI_KOKKOS_ALLOCATION, PROFI_PARTS("allocate in ", name));

	(void)label;
	(void)data;
	change_level(name, bytes, 0);
	if (!event)
		return;
	prof_impl_event_start(event, NULL, 0);
	prof_impl_event_stop(event, NULL, 0);
}

void kokkosp_deallocate_data(struct profi_kokkos_space space, const char *label, const void *data,
			     uint64_t bytes)
{
	(void)label;
	(void)data;
	change_level(profi_kokkos_space_name(&space), 0, bytes);
}
