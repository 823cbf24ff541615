/* SPDX-License-Identifier: MIT */
#include "modules/papi/library.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/list.h"
#include "base/phrase.h"

/* The calls that prof makes are the same throughout a major version. */
enum {
	MAJOR = PAPI_VERSION_MAJOR(PAPI_VERSION),
	MINOR = PAPI_VERSION_MINOR(PAPI_VERSION),
	MINORS_TO_TRY = 10,
	TURN_PATIENCE_S = 2,
};

typedef void *(*opener)(const char *name, int flags);

struct profi_papi_calls profi_papi;
static char failure[384];
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

bool profi_papi_take_turn(void)
{
	struct timespec end;

	/* Waits for the loader, so a running constructor goes first and need not wait at all. */
	if (!dlsym(RTLD_DEFAULT, "dlsym"))
		dlerror();
	clock_gettime(CLOCK_REALTIME, &end);
	end.tv_sec += TURN_PATIENCE_S;
	return pthread_mutex_timedlock(&turn, &end) == 0;
}

void profi_papi_end_turn(void)
{
	pthread_mutex_unlock(&turn);
}

void profi_papi_forget_turn(void)
{
	pthread_mutex_init(&turn, NULL);
}

static int find_libpapi(struct dl_phdr_info *object, size_t size, void *path)
{
	(void)size;
	if (strncmp(basename(object->dlpi_name), "libpapi.so", strlen("libpapi.so")) != 0)
		return 0;
	*(const char **)path = object->dlpi_name;
	return 1;
}

static const char *loaded_path(void)
{
	const char *path = NULL;

	dl_iterate_phdr(find_libpapi, (void *)&path);
	return path;
}

bool profi_papi_is_loaded(void)
{
	return loaded_path() != NULL;
}

static struct profi_phrase name_of_minor(int minor)
{
	return profi_phrase_of("libpapi.so.%d.%d", MAJOR, minor);
}

/* The program's own comes first, since two in one process would call into each other. */
static void *open_library(opener open_object)
{
	const char *path = loaded_path();
	void *library = open_object(path ? path : name_of_minor(MINOR).text, RTLD_NOW);

	if (library)
		return library;
	(void)snprintf(failure, sizeof failure, "libpapi cannot be loaded: %s", dlerror());
	for (int minor = 0; minor < MINORS_TO_TRY && !library; minor++)
		library = open_object(name_of_minor(minor).text, RTLD_NOW);
	/* Most releases of PAPI 5 are named so. */
	if (!library)
		library = open_object(profi_phrase_of("libpapi.so.%d", MAJOR).text, RTLD_NOW);
	if (!library)
		library = open_object("libpapi.so", RTLD_NOW);
	dlerror();
	return library;
}

static void *find_call(void *library, const char *name)
{
	void *symbol = dlsym(library, name);

	if (!symbol)
		(void)snprintf(failure, sizeof failure, "libpapi cannot be used: %s", dlerror());
	return symbol;
}

const char *profi_papi_load(void)
{
	/* To name dlopen would draw a warning from the linker in every static program. */
	opener open_object = (opener)dlsym(RTLD_DEFAULT, "dlopen");
	void *library;
	bool is_whole = true;

	if (!open_object) {
		dlerror();
		return "a statically linked program cannot load libpapi";
	}
	library = open_library(open_object);
	if (!library)
		return failure;
#define FIND(name) is_whole &= (profi_papi.name = find_call(library, "PAPI_" #name)) != NULL;
	PROFI_PAPI_CALLS(FIND)
#undef FIND
	return is_whole ? NULL : failure;
}

static unsigned long thread_id(void)
{
	return (unsigned long)pthread_self();
}

/* PAPI takes only its exact version, and has no call that tells it. */
const char *profi_papi_initialize(void)
{
	int result = profi_papi.library_init(PAPI_VER_CURRENT);

	for (int minor = 0; minor < MINORS_TO_TRY && result == PAPI_EINVAL; minor++)
		result = profi_papi.library_init(PAPI_VERSION_NUMBER(MAJOR, minor, 0, 0));
	if (result == PAPI_EINVAL) {
		(void)snprintf(failure, sizeof failure,
			       "libpapi is not of version %d, for which prof was built", MAJOR);
		return failure;
	}
	if (result > 0)
		result = profi_papi.thread_init(thread_id);
	if (result == PAPI_OK)
		return NULL;
	(void)snprintf(failure, sizeof failure, "PAPI cannot start: %s",
		       profi_papi_error_text(result));
	return failure;
}

void profi_papi_wake_components(const char *list)
{
	char name[PROFI_ITEM_SIZE];
	int code;

	while (profi_list_next(&list, name))
		profi_papi.event_name_to_code(name, &code);
}

void profi_papi_discard(int set)
{
	profi_papi.stop(set, NULL);
	profi_papi.cleanup_eventset(set);
	profi_papi.destroy_eventset(&set);
}

bool profi_papi_is_sde(int component)
{
	const PAPI_component_info_t *info = profi_papi.get_component_info(component);

	return info && strcmp(info->name, "sde") == 0;
}

const char *profi_papi_error_text(int error)
{
	const char *text = profi_papi.strerror(error);

	return text ? text : "an error that it has no text for";
}
