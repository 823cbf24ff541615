/* SPDX-License-Identifier: MIT */
#include "modules/teams/runtimes.h"

#include <string.h>

#include "base/elf/imports.h"
#include "base/elf/objects.h"

/* Unlike most of the others, it does not start LLVM's runtime on a thread that is new to it. */
#define THREAD_NUMBER "omp_get_thread_num"

extern int omp_get_thread_num(void) __attribute__((weak));

struct question {
	uintptr_t address;
	bool (*visit)(const struct dl_phdr_info *object, void *arg);
	void *arg;
	bool answer;
};

static int ask(struct dl_phdr_info *object, size_t size, void *arg)
{
	struct question *question = arg;

	(void)size;
	if (!profi_segment_at(object, question->address))
		return 0;
	question->answer = question->visit(object, question->arg);
	return 1;
}

bool profi_ask_object_at(uintptr_t address,
			 bool (*visit)(const struct dl_phdr_info *object, void *arg), void *arg)
{
	struct question question = {address, visit, arg, false};

	dl_iterate_phdr(ask, &question);
	return question.answer;
}

static bool is_llvms(const struct dl_phdr_info *object)
{
	return profi_exported_function(object, "__kmpc_barrier");
}

/* A tool that wraps a runtime's calls has no thread numbers, and a serial stub has no barrier. */
static bool is_runtime(const struct dl_phdr_info *object, void *unused)
{
	(void)unused;
	return profi_exported_function(object, THREAD_NUMBER) &&
	       (profi_exported_function(object, "GOMP_barrier") || is_llvms(object));
}

static int count_runtime(struct dl_phdr_info *object, size_t size, void *count)
{
	(void)size;
	*(unsigned *)count += is_runtime(object, NULL);
	return 0;
}

unsigned profi_runtime_count(void)
{
	unsigned count = 0;

	dl_iterate_phdr(count_runtime, &count);
	return count;
}

static bool is_libgomp(const struct dl_phdr_info *object, void *unused)
{
	return is_runtime(object, unused) && !is_llvms(object);
}

bool profi_is_in_libgomp(uintptr_t address)
{
	return profi_ask_object_at(address, is_libgomp, NULL);
}

bool profi_is_run_loader(const struct dl_phdr_info *object)
{
	return object->dlpi_name && !strcmp(basename(object->dlpi_name), "libprof-run.so");
}

/* A runtime in which the thread has no storage does not know it, and may be still loading. */
static int has_as_worker(struct dl_phdr_info *object, size_t size, void *unused)
{
	(void)size;
	return object->dlpi_tls_data && is_runtime(object, unused) &&
	       ((int (*)(void))profi_exported_function(object, THREAD_NUMBER))() > 0;
}

bool profi_is_worker_of_linked_runtime(void)
{
	return omp_get_thread_num && omp_get_thread_num() > 0;
}

bool profi_is_worker_of_loaded_runtime(void)
{
	return dl_iterate_phdr(has_as_worker, NULL);
}

/* How much speaks for a definition, from the least. */
enum evidence {
	NOT_DEFINED,
	LOADED,
	NEEDED,
	BOUND,
};

struct search {
	const struct dl_phdr_info *caller, *candidate;
	const char *name;
	bool is_bound;
	enum evidence best;
	uintptr_t function;
};

static void check_import(const struct dl_phdr_info *object, const char *name, ElfW(Addr) * slot,
			 void *arg)
{
	struct search *search = arg;

	(void)object;
	if ((!strncmp(name, "omp_", 4) || !strncmp(name, "GOMP_", 5) ||
	     !strncmp(name, "__kmpc_", 7)) &&
	    profi_segment_at(search->candidate, *slot))
		search->is_bound = true;
}

static enum evidence evidence_for(struct search *search, const struct dl_phdr_info *candidate)
{
	if (candidate->dlpi_phdr == search->caller->dlpi_phdr)
		return NEEDED;
	search->candidate = candidate;
	search->is_bound = false;
	if (is_runtime(candidate, NULL))
		profi_imports_visit(search->caller, check_import, search);
	if (search->is_bound)
		return BOUND;
	return profi_object_needs(search->caller, basename(candidate->dlpi_name)) ? NEEDED : LOADED;
}

static int consider(struct dl_phdr_info *object, size_t size, void *arg)
{
	struct search *search = arg;
	uintptr_t function = profi_exported_function(object, search->name);
	enum evidence evidence = function && !profi_is_run_loader(object)
					 ? evidence_for(search, object)
					 : NOT_DEFINED;

	(void)size;
	if (evidence > search->best) {
		search->best = evidence;
		search->function = function;
	}
	return 0;
}

struct profi_binding profi_bind(const struct dl_phdr_info *object, const char *name,
				uintptr_t global)
{
	struct search search = {.caller = object, .name = name};

	dl_iterate_phdr(consider, &search);
	/* A global definition that is no runtime's is another tool's, which keeps its turn. */
	if (global && (search.best != BOUND || !profi_ask_object_at(global, is_runtime, NULL)))
		return (struct profi_binding){global, false};
	return (struct profi_binding){search.function, search.best == BOUND};
}
