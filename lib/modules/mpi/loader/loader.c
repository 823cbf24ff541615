/* SPDX-License-Identifier: MIT */
/* Loading the module that was built for the process's MPI. */
#include "modules/mpi/loader/loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/elf/binary.h"
#include "base/escape.h"
#include "base/guard.h"
#include "base/process/launcher.h"
#include "base/process/streams.h"

#define MODULE_ENTRY "prof_impl_mpi_wrapper"

/* Every real MPI has it, and nothing wraps it. A stub of MPI does not. */
#define LANDMARK "PMPI_Initialized"

typedef profi_any_function (*module_entry)(const char *name, profi_any_function next);

extern int PMPI_Initialized(int *flag) __attribute__((weak));

/* The landmark of the MPI that the module was chosen for, and the module's entry or NULL. */
static const void *known_mpi;
static void *known_entry;

static bool is_loaded_mpi(const char *name, const void *mpi)
{
	void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
	bool is_same = library && dlsym(library, LANDMARK) == mpi;

	if (library)
		dlclose(library);
	return is_same;
}

static void complain(const void *mpi, const char *why)
{
	char library[256], shown[512];
	Dl_info info;

	profi_printable(shown, sizeof shown, why);
	if (profi_launcher_rank() == 0 && dladdr(mpi, &info))
		profi_warn("the MPI calls to \"%s\" are counted only if the program links prof: %s",
			   profi_printable(library, sizeof library, info.dli_fname), shown);
}

static void *open_module(const char *path, const void *mpi)
{
	void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
	void *entry = module ? dlsym(module, MODULE_ENTRY) : NULL;

	if (!entry) {
		const char *error = dlerror();

		complain(mpi, error ? error : path);
	}
	/* The user has preloaded this very module, so calls pass through it already. */
	return entry == dlsym(RTLD_DEFAULT, MODULE_ENTRY) ? NULL : entry;
}

/* A library's name stands for its ABI, so a module fits if it needs the very MPI that is loaded. */
static void *load_module(const void *mpi)
{
	static const char *const kinds[] = {"openmpi", "mpich", "mpi", NULL};
	const char *slash;
	char path[PATH_MAX];
	Dl_info own;
	int length;

	if (!dladdr((const void *)&known_mpi, &own) || !(slash = strrchr(own.dli_fname, '/')))
		return NULL;
	length = (int)(slash - own.dli_fname);
	for (const char *const *kind = kinds; *kind; kind++) {
		(void)snprintf(path, sizeof path, "%.*s/libprof-%s.so", length, own.dli_fname,
			       *kind);
		if (profi_binary_needs(path, is_loaded_mpi, mpi))
			return open_module(path, mpi);
	}
	(void)snprintf(path, sizeof path,
		       "\"%.*s\" has no module for that MPI; install prof there with its MPICC",
		       length, own.dli_fname);
	complain(mpi, path);
	return NULL;
}

/* A process gets one module, even if it has a second MPI. */
static module_entry module_for(void *scope)
{
	const void *mpi = dlsym(scope, LANDMARK);
	const void *known = __atomic_load_n(&known_mpi, __ATOMIC_ACQUIRE);
	void *symbol = NULL;

	if (mpi && mpi == known) {
		symbol = __atomic_load_n(&known_entry, __ATOMIC_RELAXED);
	} else if (mpi && !known) {
		symbol = load_module(mpi);
		__atomic_store_n(&known_entry, symbol, __ATOMIC_RELAXED);
		__atomic_store_n(&known_mpi, mpi, __ATOMIC_RELEASE);
	}
	return (module_entry)symbol;
}

static profi_any_function wrap(void *scope, const char *name, profi_any_function next)
{
	module_entry entry = module_for(scope);
	char route[64];

	(void)snprintf(route, sizeof route, "P%s", name);
	return entry ? entry(route, next) : next;
}

const struct profi_replaced profi_loader_mpi = {LANDMARK, wrap};

/* Fortran's calls never come here, so an MPI that the program starts with gets its module now. */
__attribute__((constructor)) static void on_load(void)
{
	PROFI_KEEP_ERRNO();

	profi_streams_note();
	if (PMPI_Initialized) {
		module_for(RTLD_DEFAULT);
		dlerror();
	}
}
