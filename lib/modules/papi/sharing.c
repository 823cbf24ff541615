/* SPDX-License-Identifier: MIT */
/*
 * PAPI has one state for the process, and runs one set for each component and thread. So the
 * objects that import its calls get the stand-ins below, which make way for the program and hide
 * that prof has initialised PAPI.
 */
#include "modules/papi/sharing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/elf/imports.h"
#include "core/state/lock.h"
#include "modules/papi/library.h"

/* PAPI as the program would see it without prof. With the lock. */
static struct {
	int level;
	pid_t pid; /* where it initialised PAPI */
	unsigned long (*thread_id)(void);
	bool came_first; /* so what it has done is unknown */
} program;

/* Whether the program may count on the thread's being registered with PAPI. */
static __thread bool is_needed;

static pid_t ready_pid;
static const char *lists[2]; /* of the counters */

/* For each set number that has been seen, whether it is prof's. With the lock. */
static bool *is_own;
static int sets_seen;

static bool note_set(int set, bool own)
{
	if (set >= sets_seen) {
		bool *grown = realloc(is_own, (size_t)set + 1);

		if (!grown)
			return false;
		memset(grown + sets_seen, 0, (size_t)(set + 1 - sets_seen));
		is_own = grown;
		sets_seen = set + 1;
	}
	is_own[set] = own;
	return true;
}

/* The first initialisation in the child of a fork numbers the sets anew. */
static void forget_inherited_sets(void)
{
	static pid_t numbered_in;

	if (numbered_in != getpid())
		sets_seen = 0;
	numbered_in = getpid();
}

int profi_papi_create_own(int *set)
{
	int error;

	*set = PAPI_NULL;
	error = profi_papi.create_eventset(set);
	if (error || note_set(*set, true))
		return error;
	profi_papi_discard(*set);
	return PAPI_ENOMEM;
}

void profi_papi_discard_own(int set)
{
	profi_papi_discard(set);
	note_set(set, false);
}

static int on_library_init(int version)
{
	bool has_turn = profi_papi_take_turn();
	int result = profi_papi.library_init(version);

	profi_lock();
	if (result == version) {
		forget_inherited_sets();
		if (!program.level || program.pid != getpid()) {
			PROF_IMPL_STORE(program.level, PAPI_LOW_LEVEL_INITED);
			PROF_IMPL_STORE(program.thread_id, NULL);
		}
		program.pid = getpid();
		/* As the first initialisation does, which prof may have made on another thread. */
		profi_papi.register_thread();
		is_needed = true;
	}
	profi_unlock();
	if (has_turn)
		profi_papi_end_turn();
	return result;
}

static int on_is_initialized(void)
{
	return PROFI_LOAD(program.level);
}

static int on_thread_init(unsigned long (*thread_id)(void))
{
	int error = PAPI_ENOINIT;

	profi_lock();
	if (program.level)
		error = profi_papi.thread_init(thread_id);
	if (!error && !(program.level & PAPI_THREAD_LEVEL_INITED)) {
		PROF_IMPL_STORE(program.level, program.level | PAPI_THREAD_LEVEL_INITED);
		PROF_IMPL_STORE(program.thread_id, thread_id);
	}
	profi_unlock();
	return error;
}

static unsigned long on_thread_id(void)
{
	unsigned long (*thread_id)(void) = PROFI_LOAD(program.thread_id);

	return thread_id ? thread_id() : profi_papi.thread_id();
}

/*
 * Only the program's sets go. A true shutdown would free the records of threads that only prof had
 * registered, and they would keep pointers to them for the program's next use of PAPI.
 */
static void on_shutdown(void)
{
	profi_lock();
	for (int set = 0; set < sets_seen && program.level; set++)
		if (!is_own[set])
			profi_papi_discard(set);
	PROF_IMPL_STORE(program.level, PAPI_NOT_INITED);
	profi_unlock();
}

static int on_register_thread(void)
{
	is_needed = true;
	return profi_papi.register_thread();
}

static int on_unregister_thread(void)
{
	profi_papi_yield(PROFI_PAPI_ALL_COMPONENTS, "PAPI_unregister_thread");
	return profi_papi.unregister_thread();
}

static int on_create_eventset(int *set)
{
	int error = profi_papi.create_eventset(set);

	is_needed = true;
	profi_lock();
	if (!error)
		note_set(*set, false);
	profi_unlock();
	return error;
}

static int on_start(int set)
{
	profi_papi_yield(profi_papi.get_eventset_component(set), "PAPI_start");
	return profi_papi.start(set);
}

/* To add or query an event is to try it on the hardware, where prof may hold the last counter. */
static void make_room(int code, const char *call)
{
	profi_papi_yield(profi_papi.get_event_component(code), call);
}

static void make_room_by_name(const char *name, const char *call)
{
	int code;

	if (name && profi_papi.event_name_to_code(name, &code) == PAPI_OK)
		make_room(code, call);
}

static int on_add_event(int set, int code)
{
	make_room(code, "PAPI_add_event");
	return profi_papi.add_event(set, code);
}

static int on_add_events(int set, int *codes, int count)
{
	if (codes && count > 0)
		make_room(codes[0], "PAPI_add_events");
	return profi_papi.add_events(set, codes, count);
}

static int on_add_named_event(int set, const char *name)
{
	make_room_by_name(name, "PAPI_add_named_event");
	return profi_papi.add_named_event(set, name);
}

static int on_query_event(int code)
{
	make_room(code, "PAPI_query_event");
	return profi_papi.query_event(code);
}

static int on_query_named_event(const char *name)
{
	make_room_by_name(name, "PAPI_query_named_event");
	return profi_papi.query_named_event(name);
}

static ElfW(Addr) stand_in_for(const struct dl_phdr_info *object, const char *name)
{
#define STAND_IN(call)                                   \
	{                                                \
		"PAPI_" #call, (void (*)(void))on_##call \
	}
	static const struct {
		const char *name;
		void (*function)(void);
	} stand_ins[] = {
		STAND_IN(library_init),      STAND_IN(is_initialized),    STAND_IN(thread_init),
		STAND_IN(thread_id),         STAND_IN(shutdown),          STAND_IN(register_thread),
		STAND_IN(unregister_thread), STAND_IN(create_eventset),   STAND_IN(start),
		STAND_IN(add_event),         STAND_IN(add_events),        STAND_IN(add_named_event),
		STAND_IN(query_event),       STAND_IN(query_named_event),
	};
#undef STAND_IN

	(void)object;
	for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++)
		if (strcmp(name, stand_ins[i].name) == 0)
			return (ElfW(Addr))stand_ins[i].function;
	return 0;
}

static char exclusive_use[192];
static bool sees_imports;

/*
 * The high-level and Fortran calls start sets from inside libpapi, where no import is involved. The
 * others would show that prof has been there.
 */
static ElfW(Addr) note_exclusive_use(const struct dl_phdr_info *object, const char *name)
{
	static const char *const starts[] = {
		"PAPI_hl_",
		"PAPI_ipc",
		"PAPI_epc",
		"PAPI_flops", /* and with _rate, since PAPI 6 */
		"PAPI_flips",
		"PAPI_start_counters", /* the high-level calls of PAPI 5 */
		"PAPI_num_counters",
		"PAPIF_",
		"PAPI_disable_component",
		"PAPI_list_threads",
	};

	(void)object;
	sees_imports = true;
	for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
		if (strncasecmp(name, starts[i], strlen(starts[i])) == 0)
			(void)snprintf(exclusive_use, sizeof exclusive_use,
				       "the program uses %.64s, which needs PAPI to itself", name);
	return 0;
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *choose)
{
	(void)size;
	profi_imports_redirect(object, *(profi_import_choice *)choose);
	return 0;
}

static void visit_imports(profi_import_choice choose)
{
	dl_iterate_phdr(visit_object, (void *)&choose);
}

/* With the turn. */
static const char *prepare_process(void)
{
	const char *failure;

	/* In the child of a fork, initialising drops every set that was inherited. */
	if (PROFI_LOAD(program.level) && program.pid != getpid())
		return "the program initialised PAPI before it forked, and not again in this child";
	failure = profi_papi_initialize();
	if (failure)
		return failure;
	profi_papi_wake_components(lists[0]);
	profi_papi_wake_components(lists[1]);
	profi_lock();
	forget_inherited_sets();
	profi_unlock();
	PROF_IMPL_STORE(ready_pid, getpid());
	is_needed = true; /* PAPI must never be left without a thread */
	return NULL;
}

const char *profi_papi_share(const char *list, const char *flops)
{
	const char *failure;

	lists[0] = list;
	lists[1] = flops;
	visit_imports(note_exclusive_use);
	if (*exclusive_use)
		return exclusive_use;
	if (!sees_imports && profi_papi_is_loaded())
		return "the program links PAPI, which prof cannot share on this processor";
	failure = profi_papi_load();
	if (failure)
		return failure;
	program.level = profi_papi.is_initialized();
	program.pid = getpid();
	program.came_first = program.level != PAPI_NOT_INITED;
	failure = prepare_process();
	if (!failure)
		visit_imports(stand_in_for);
	return failure;
}

const char *profi_papi_follow_fork(void)
{
	const char *failure = NULL;

	if (PROFI_LOAD(ready_pid) == getpid())
		return NULL;
	if (!profi_papi_take_turn())
		return "PAPI was not ready at a thread's first event in the child of a fork";
	if (ready_pid != getpid())
		failure = prepare_process();
	profi_papi_end_turn();
	return failure;
}

const char *profi_papi_enter(void)
{
	return profi_papi.register_thread() == PAPI_OK ? NULL : "PAPI cannot register the thread";
}

void profi_papi_leave(void)
{
	if (!is_needed && !program.came_first)
		profi_papi.unregister_thread();
}

bool profi_papi_is_shared(void)
{
	return PROFI_LOAD(program.level) != PAPI_NOT_INITED;
}
