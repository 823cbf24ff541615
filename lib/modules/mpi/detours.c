/* SPDX-License-Identifier: MIT */
/*
 * Counting the calls that go straight to PMPI_ on the program's behalf.
 *
 * Fortran bindings do, after they have turned handles, statuses and MPI_IN_PLACE into C's, each MPI
 * in its own way. So does a wrapper of the program's or a tool's that comes before prof's. Those
 * objects alone get a detour in place of the PMPI_ function that they import. To define the PMPI_
 * names instead would count calls that are meant to go unseen, and break static links.
 */
#include <dlfcn.h>
#include <prof.h>
#include <string.h>

#include "base/elf/imports.h"
#include "base/elf/objects.h"
#include "core/outputs/releases.h"
#include "modules/mpi/module.h"

/* Such as libmpi_mpifh, libmpi_usempif08, libmpifort and libmpichfort. */
static bool is_fortran_binding(const struct dl_phdr_info *object)
{
	const char *name = basename(object->dlpi_name);

	return strncmp(name, "libmpi", strlen("libmpi")) == 0 &&
	       (strstr(name, "fort") || strstr(name, "mpifh") || strstr(name, "usempi"));
}

static bool has_wrapper_ahead(const struct dl_phdr_info *object,
			      const struct profi_mpi_route *route)
{
	return route->ahead && profi_segment_at(object, (ElfW(Addr))route->ahead);
}

static ElfW(Addr) detour_for(const struct dl_phdr_info *object, const char *name)
{
	const struct profi_mpi_route *route =
		strncmp(name, "PMPI_", strlen("PMPI_")) == 0 ? profi_mpi_find_route(name) : NULL;
	uint32_t release = route ? profi_copy_in(object).release : 0;

	if (!route)
		return 0;
	if (is_fortran_binding(object))
		return (ElfW(Addr))route->detour;
	/* What another release passes to PMPI is its own merge, and not the program's traffic. */
	if (!has_wrapper_ahead(object, route) || (release && release != PROF_IMPL_RELEASE))
		return 0;
	return (ElfW(Addr))(route->is_ahead_prof ? route->library : route->detour);
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *changed)
{
	bool is_wanted = is_fortran_binding(object);

	(void)size;
	for (struct profi_mpi_route *const *route = profi_mpi_routes; *route && !is_wanted; route++)
		is_wanted = has_wrapper_ahead(object, *route);
	if (is_wanted && profi_imports_redirect(object, detour_for))
		*(bool *)changed = true;
	return 0;
}

/* Not from inside dl_iterate_phdr: dlsym takes the loader's two locks in the other order. */
static void survey(struct profi_mpi_route *route)
{
	profi_mpi_function library = profi_mpi_next_symbol(route->name);
	void *first = dlsym(RTLD_DEFAULT, route->name + 1);

	/* In a program that is not position-independent, the linker's address may lead to the
	 * detour. */
	if (library)
		route->library = library;
	if (!first)
		dlerror();
	else if ((ElfW(Addr))first != (ElfW(Addr))route->wrapper)
		route->ahead = first;
}

bool profi_mpi_lay_detours(void)
{
	static bool is_surveyed;
	bool changed = false;

	for (struct profi_mpi_route *const *route = profi_mpi_routes; *route && !is_surveyed;
	     route++)
		survey(*route);
	is_surveyed = true;
	dl_iterate_phdr(visit_object, &changed);
	return changed;
}

/* Libraries are set up before the program, so the elected copy has given it detours by now. */
void profi_mpi_meet_copy(const struct profi_mpi_module *other)
{
	bool is_ahead = false;

	for (struct profi_mpi_route *const *next = profi_mpi_routes; *next; next++) {
		struct profi_mpi_route *route = *next;
		const struct profi_mpi_route *twin =
			route->ahead ? other->find_route(route->name) : NULL;

		if (twin && (ElfW(Addr))route->ahead == (ElfW(Addr))twin->wrapper)
			is_ahead = route->is_ahead_prof = true;
	}
	if (!is_ahead)
		return;
	/* The survey found no MPI if that comes between the two copies. */
	for (struct profi_mpi_route *const *route = profi_mpi_routes; *route; route++) {
		profi_mpi_function library = other->next_symbol((*route)->name);

		if (library)
			(*route)->library = library;
	}
	profi_mpi_lay_detours();
}
