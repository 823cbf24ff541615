/* SPDX-License-Identifier: MIT */
/* Finding the process's PETSc, following its runs, and telling of one that cannot be followed. */
#include <dlfcn.h>

#include "base/elf/objects.h"
#include "modules/petsc/flops.h"
#include "modules/petsc/module.h"

typedef int (*version_call)(char *text, size_t size);
typedef int (*question)(void *answer);

extern int PetscInitialized(void *answer) __attribute__((weak));

static void *landmark, *library;
static void *const *global_log;
static bool is_followed, is_running, has_run;
static question is_initialized, is_finalized;

/* The program has its own copy of each variable that it uses, and PETSc then uses that one. */
void *profi_petsc_symbol(const char *name)
{
	void *symbol = dlsym(RTLD_DEFAULT, name);

	if (!symbol)
		symbol = dlsym(library, name);
	dlerror();
	return symbol;
}

/* A PetscBool is a bool or an enum, by the version. */
static bool answers_yes(question ask)
{
	uint64_t answer = 0;

	return ask && ask(&answer) == 0 && answer;
}

static const char *why_unseen = "its events are not recorded, as this PETSc has no logging, or is "
				"linked with -Bsymbolic, or comes before prof's module";

/* Only once PETSc has been used: many programs merely link it. */
static void report_unseen_run(void)
{
	static bool has_reported;

	if (!PROFI_LOAD(has_run) && (answers_yes(is_initialized) || answers_yes(is_finalized)) &&
	    !__atomic_exchange_n(&has_reported, true, __ATOMIC_RELAXED))
		profi_uncounted("PETSc", why_unseen);
}

static bool open_library(void)
{
	static const struct profi_observer observer = {.before_report = report_unseen_run};
	Dl_info info;

	/* Another copy of the module is on the same path, and records. */
	if (profi_core()->claim("PETSc", &landmark) != &landmark)
		return false;
	profi_stay_loaded();
	library = dladdr(landmark, &info)
			  ? profi_object_open(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
			  : NULL;
	is_initialized = (question)(uintptr_t)profi_petsc_symbol("PetscInitialized");
	is_finalized = (question)(uintptr_t)profi_petsc_symbol("PetscFinalized");
	profi_core()->observe(&observer);
	global_log = profi_petsc_symbol("petsc_log_state");
	if (!global_log)
		global_log = profi_petsc_symbol("petsc_stageLog");
	if (!global_log || !profi_petsc_symbol("petsc_TotalFlops") ||
	    !profi_petsc_find_callbacks()) {
		why_unseen =
			"its events are not recorded, as this PETSc has no logging of a form that "
			"prof knows";
		return false;
	}
	if (profi_petsc_prepare_names())
		return true;
	why_unseen = "its events are not recorded, for want of memory";
	return false;
}

bool profi_petsc_follows(void *scope)
{
	void *found = dlsym(scope, PROFI_PETSC_LANDMARK), *known = NULL;

	if (!found)
		return false;
	if (__atomic_compare_exchange_n(&landmark, &known, found, false, __ATOMIC_ACQ_REL,
					__ATOMIC_ACQUIRE))
		PROF_IMPL_STORE(is_followed, open_library());
	else if (known != found && PROFI_LOAD(is_followed))
		profi_uncounted("PETSc",
				"the process has a second one, whose events are not recorded");
	return (!known || known == found) && PROFI_LOAD(is_followed);
}

bool profi_petsc_is_global_log(const void *log)
{
	return log == *global_log;
}

void profi_petsc_begin_run(void)
{
	PROFI_KEEP_ERRNO();

	if (is_running)
		return;
	is_running = true;
	PROF_IMPL_STORE(has_run, true);
	profi_petsc_find_flops();
	profi_core()->read_edges(profi_petsc_flops_at_edge);
}

void profi_petsc_end_run(void)
{
	PROFI_KEEP_ERRNO();
	char version[128] = "";

	if (!is_running)
		return;
	is_running = false;
	profi_petsc_pop_all();
	profi_core()->read_edges(NULL);
	profi_petsc_forget_flops();
	profi_petsc_close_calls();
	profi_petsc_forget_names();
	if (((version_call)(uintptr_t)landmark)(version, sizeof version) == 0)
		prof_set_metadata("petsc.version", version);
}

/* A PETSc that never calls the stand-ins would otherwise go unnoticed. prof run tells of a static
 * one. */
__attribute__((constructor)) static void on_load(void)
{
	PROFI_KEEP_ERRNO();
	struct profi_object object;

	if (PetscInitialized && profi_object_at((uintptr_t)PetscInitialized, &object) &&
	    *object.path)
		profi_petsc_follows(RTLD_DEFAULT);
}
