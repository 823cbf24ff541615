/* SPDX-License-Identifier: MIT */
/* The ways into the tool, the election of one copy, and saying so when no runtime starts it. */
#include <dlfcn.h>
#include <prof_ompt.h>

#include "base/elf/construct.h"
#include "modules/ompt/module.h"

struct module {
	ompt_start_tool_result_t *tool;
	int (*push)(int on, const char *prefix);
	int (*pop)(void);
};

static bool is_settled; /* the tool has started, or the report says that it has not */
static bool has_runtime, has_llvm_runtime;

/* Leaves no error for the program's own dlerror() to find. */
static bool process_has(const char *symbol)
{
	return dlsym(RTLD_DEFAULT, symbol) || !dlerror();
}

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *data)
{
	ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
	PROFI_KEEP_ERRNO();

	(void)device, (void)data;
	if (!set)
		return 0;
	__atomic_store_n(&is_settled, true, __ATOMIC_RELAXED);
	profi_teams()->leave_to_tool();
	profi_construct_prepare();
	dlerror();
	profi_ompt_watch_regions(set);
	profi_ompt_watch_constructs(set);
	profi_ompt_watch_tasks(set);
	profi_ompt_watch_control(set);
	if (!profi_ompt_watch_targets(set) && process_has("__tgt_register_lib"))
		profi_uncounted("omp target",
				"this OpenMP runtime does not report target regions or their "
				"transfers; that of LLVM 19 does");
	return 1;
}

/* Every event has stopped by now, and the core writes the report. */
static void finalize(ompt_data_t *data)
{
	(void)data;
}

static void report_inactive(const char *why)
{
	if (!__atomic_exchange_n(&is_settled, true, __ATOMIC_RELAXED))
		profi_uncounted("OMPT", why);
}

/* LLVM's runtime starts at its first use, which may be still to come. */
static void check_runtime(void)
{
	if (has_runtime && !has_llvm_runtime)
		report_inactive("OMPT was not active, as this OpenMP runtime has none; link with "
				"-l:libomp.so.5 to see OpenMP's constructs");
}

static const struct profi_observer observer = {.before_report = check_runtime};

static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
static const struct module own = {&tool, profi_ompt_push_scope, profi_ompt_pop_scope};

static const struct module *elected(void)
{
	static const void *known;

	return profi_elect_module("OMPT", &own, &known);
}

__attribute__((constructor)) static void loaded(void)
{
	PROFI_KEEP_ERRNO();

	if (elected() != &own)
		return;
	/* Not GOMP_parallel, which every process has under prof run. */
	has_runtime = process_has("GOMP_barrier");
	has_llvm_runtime = process_has("__kmpc_fork_call");
	profi_core()->observe(&observer);
}

__attribute__((destructor)) static void unloaded(void)
{
	check_runtime();
	if (has_runtime)
		report_inactive(
			"OMPT was not active: the program made no use of OpenMP, OMP_TOOL is "
			"disabled, another tool came first, or ompt_start_tool is not "
			"exported");
}

__attribute__((visibility("default"))) ompt_start_tool_result_t *
ompt_start_tool(unsigned version, const char *runtime)
{
	(void)version, (void)runtime;
	return elected()->tool;
}

int prof_ompt_push(int on, const char *prefix)
{
	return elected()->push(on, prefix);
}

int prof_ompt_pop(void)
{
	return elected()->pop();
}
