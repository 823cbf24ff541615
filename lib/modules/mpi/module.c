/* SPDX-License-Identifier: MIT */
/* Loading a copy of the wrappers, and finding where each one leads. */
#include "modules/mpi/module.h"

#include <dlfcn.h>
#include <prof_mpi.h>
#include <pthread.h>
#include <string.h>

#include "base/guard.h"
#include "core/process/calls.h"
#include "modules/mpi/job.h"

struct profi_mpi_route *profi_mpi_find_route(const char *name)
{
	struct profi_mpi_route *const *route = profi_mpi_routes;

	while (*route && strcmp((*route)->name, name) != 0)
		route++;
	return *route;
}

static const struct profi_mpi_module own = {profi_mpi_find_route, profi_mpi_check_joined,
					    profi_mpi_report,     profi_mpi_query,
					    profi_mpi_meet_copy,  profi_mpi_next_symbol};

const struct profi_mpi_module *profi_mpi_elected(void)
{
	return profi_core()->claim("MPI", &own);
}

profi_mpi_function profi_mpi_next_symbol(const char *name)
{
	PROFI_KEEP_ERRNO();
	void *symbol = dlsym(RTLD_NEXT, name);

	if (!symbol)
		dlerror();
	return (profi_mpi_function)symbol;
}

void profi_mpi_resolve(struct profi_mpi_route *route)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	const struct profi_mpi_route *elected = profi_mpi_elected()->find_route(route->name);
	profi_mpi_function next = profi_mpi_next_symbol(route->name + 1);

	/* Only around the stores: dlsym takes the loader's lock, under which a constructor may come
	 * here. */
	pthread_mutex_lock(&mutex);
	if (!route->next) {
		if (elected && elected != route)
			route->body = elected->body;
		/* With a static MPI there is no next definition to find. */
		__atomic_store_n(&route->next, next ? next : route->library, __ATOMIC_RELEASE);
	}
	pthread_mutex_unlock(&mutex);
}

profi_mpi_function prof_impl_mpi_wrapper(const char *name, profi_mpi_function next)
{
	struct profi_mpi_route *route = profi_mpi_find_route(name);

	if (!route)
		return next;
	profi_mpi_resolve(route);
	__atomic_store_n(&route->next, next, __ATOMIC_RELEASE);
	return route->wrapper;
}

#ifdef MPI_ABI_VERSION
/* All that is the ABI's own is a constant, so this keeps out only the versions before it. */
static int (*const volatile only_in_this_mpi)(int *, int *) = PMPI_Abi_get_version;
#else
/* Open MPI's handles are symbols, which MPICH lacks. This is a symbol of MPICH's own, in turn. */
static MPI_Comm_copy_attr_function *const volatile only_in_this_mpi = MPI_COMM_DUP_FN;
#endif

__attribute__((constructor(102))) static void on_load(void)
{
	PROFI_KEEP_ERRNO();

	/* So that the wrong MPI fails at link time, and not with handles that it misreads. */
	(void)only_in_this_mpi;
	if (profi_mpi_elected() == &own) {
		profi_stay_loaded();
		profi_core()->job_join(PROFI_MPI_PLACE());
		profi_mpi_lay_detours();
	} else {
		profi_mpi_elected()->meet_copy(&own);
	}
}

int prof_mpi_report(MPI_Comm comm, const char *outputs)
{
	return profi_mpi_elected()->report(comm, outputs);
}

int prof_impl_mpi_get_perf_info(MPI_Comm comm, prof_stage_t stage, prof_event_t event,
				struct prof_perf_info *info, size_t size)
{
	return profi_mpi_elected()->query(comm, stage, event, info, size);
}
