/* SPDX-License-Identifier: MIT */
/*
 * The loaded objects' imports of these names are led through prof. To define the names instead
 * would miss where prof is a plug-in, and displace a sanitizer's or another tool's definitions.
 */
#include "core/process/detours.h"

#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/assembly.h"
#include "base/clock.h"
#include "base/elf/imports.h"
#include "base/elf/objects.h"
#include "base/guard.h"
#include "base/process/streams.h"
#include "core/process/ending.h"
#include "core/process/loan.h"
#include "core/process/new_threads.h"
#include "core/process/signals.h"
#include "core/process/unrecorded.h"
#include "core/state/doom.h"
#include "core/state/lock.h"
#include "core/state/observer.h"

/* signal is __sysv_signal under strict ISO C, and freopen is freopen64 with large files. */
/* clang-format off */
#define DETOURS(X) \
	X(sigaction) X(signal) X(__sysv_signal) X(sysv_signal) X(bsd_signal) X(kill) X(raise) \
	X(exit) X(_exit) X(_Exit) X(err) X(errx) X(dup2) X(dup3) X(freopen) X(freopen64) X(dlsym) \
	X(sigprocmask) X(pthread_sigmask) X(fclose) X(dlclose) X(pthread_create) X(thrd_create)
/* clang-format on */

#define NUMBER(name) TO_##name,
enum {
	DETOURS(NUMBER) DETOUR_COUNT
};

/* Not by way of prof's own imports, which are the program's too. All 0 in a static program. */
static ElfW(Addr) functions[DETOUR_COUNT];

#define TRUE_CALL(name, like) ((__typeof__(like) *)PROFI_LOAD(functions[TO_##name]))

static int hear_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
	int result = profi_true_sigaction(number, action, old);

	if (result == 0 && old && profi_is_own_handler(old->sa_handler))
		*old = (struct sigaction){.sa_handler = SIG_DFL};
	if (result == 0 && action)
		profi_signal_changed(number);
	return result;
}

static sighandler_t after_signal(int number, sighandler_t old)
{
	profi_signal_changed(number);
	return profi_is_own_handler(old) ? SIG_DFL : old;
}

#define HEAR_SIGNAL(name)                                                              \
	static sighandler_t hear_##name(int number, sighandler_t handler)              \
	{                                                                              \
		return after_signal(number, TRUE_CALL(name, signal)(number, handler)); \
	}

HEAR_SIGNAL(signal)
HEAR_SIGNAL(__sysv_signal)
HEAR_SIGNAL(sysv_signal)
HEAR_SIGNAL(bsd_signal)

#define HEAR_MASK(name)                                                                           \
	static int hear_##name(int how, const sigset_t *set, sigset_t *old)                       \
	{                                                                                         \
		sigset_t copy;                                                                    \
                                                                                                  \
		return TRUE_CALL(name, sigprocmask)(how, profi_loan_follow_mask(how, set, &copy), \
						    old);                                         \
	}

HEAR_MASK(sigprocmask)
HEAR_MASK(pthread_sigmask)

static void hear_exit(int status)
{
	profi_exit_begins(status);
	TRUE_CALL(exit, exit)(status);
}

static void hear__exit(int status)
{
	profi_exit_at_once();
	TRUE_CALL(_exit, _exit)(status);
}

#define hear__Exit hear__exit

/* The C library's own calls of exit pass no import. */
#define HEAR_ERR(name, warning)                                                                \
	__attribute__((format(printf, 2, 3))) static void hear_##name(int status,              \
								      const char *format, ...) \
	{                                                                                      \
		va_list arguments;                                                             \
                                                                                               \
		va_start(arguments, format);                                                   \
		warning(format, arguments);                                                    \
		va_end(arguments);                                                             \
		hear_exit(status);                                                             \
	}

HEAR_ERR(err, vwarn)
HEAR_ERR(errx, vwarnx)

/* The kernel restores the default for a handler that was to run once, which may then come here. */
static int hear_raise(int number)
{
	profi_signal_changed(number);
	return TRUE_CALL(raise, raise)(number);
}

static int hear_kill(pid_t pid, int number)
{
	int result;

	profi_signal_changed(number);
	result = TRUE_CALL(kill, kill)(pid, number);
	if (result == 0 && (pid == 0 || pid == getpid() || pid == -getpgrp()))
		profi_signal_sent_to_self(number);
	return result;
}

static int after_dup(int fd)
{
	profi_stream_reopened(fd);
	return fd;
}

static int hear_dup2(int from, int to)
{
	return from == to ? TRUE_CALL(dup2, dup2)(from, to)
			  : after_dup(TRUE_CALL(dup2, dup2)(from, to));
}

static int hear_dup3(int from, int to, int flags)
{
	return after_dup(TRUE_CALL(dup3, dup3)(from, to, flags));
}

static FILE *after_freopen(FILE *stream)
{
	if (stream && (stream == stdout || stream == stderr))
		profi_stream_reopened(fileno(stream));
	return stream;
}

#define HEAR_FREOPEN(name)                                                          \
	static FILE *hear_##name(const char *path, const char *mode, FILE *stream)  \
	{                                                                           \
		return after_freopen(TRUE_CALL(name, freopen)(path, mode, stream)); \
	}

HEAR_FREOPEN(freopen)
HEAR_FREOPEN(freopen64)

static int hear_fclose(FILE *stream)
{
	if (stream == stderr && profi_owes_answer())
		profi_stream_put_aside();
	return TRUE_CALL(fclose, fclose)(stream);
}

/*
 * The loader's list has a lock that a fork does not free. So a fork waits for the threads that are
 * in the list on prof's account, and none enters it meanwhile.
 */
static unsigned walkers, forks;

static bool begin_walk(void)
{
	__atomic_fetch_add(&walkers, 1, __ATOMIC_SEQ_CST);
	return !__atomic_load_n(&forks, __ATOMIC_SEQ_CST);
}

static void end_walk(void)
{
	__atomic_fetch_sub(&walkers, 1, __ATOMIC_RELEASE);
}

static void before_fork(void)
{
	PROFI_KEEP_ERRNO();
	const int most_ms = 100;

	__atomic_fetch_add(&forks, 1, __ATOMIC_SEQ_CST);
	for (int ms = 0; __atomic_load_n(&walkers, __ATOMIC_SEQ_CST) && ms < most_ms; ms++)
		profi_sleep_ms(1);
}

static void after_fork_in_parent(void)
{
	__atomic_fetch_sub(&forks, 1, __ATOMIC_RELEASE);
}

static void after_fork_in_child(void)
{
	walkers = forks = 0;
}

/* 0 if the list cannot be asked. */
static uint64_t count_changes(void)
{
	uint64_t changes = begin_walk() ? profi_object_changes() : 0;

	end_walk();
	return changes;
}

static int hear_dlclose(void *library)
{
	uint64_t changes = count_changes();
	int result;

	PROFI_TELL(leaves, (NULL));
	result = TRUE_CALL(dlclose, dlclose)(library);
	if (!changes || count_changes() != changes)
		PROFI_TELL(unloaded, ());
	return result;
}

static int hear_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
			       void *(*function)(void *), void *arg)
{
	const struct profi_thread_start start =
		profi_thread_start_wrap((struct profi_thread_start){function, arg});
	int error = TRUE_CALL(pthread_create, pthread_create)(thread, attributes, start.function,
							      start.arg);

	if (error)
		profi_thread_start_drop(start);
	return error;
}

/* Its function gives an int, which comes back in the same register as a pointer. */
static int hear_thrd_create(void *thread, void *(*function)(void *), void *arg)
{
	const struct profi_thread_start start =
		profi_thread_start_wrap((struct profi_thread_start){function, arg});
	int error = TRUE_CALL(thrd_create, hear_thrd_create)(thread, start.function, start.arg);

	if (error)
		profi_thread_start_drop(start);
	return error;
}

/*
 * A library that has just been opened is entered by way of dlsym. That call goes by its return
 * address, so the detour must jump to it.
 */
PROF_IMPL_HIDDEN void profi_hear_dlsym(void);
PROF_IMPL_HIDDEN ElfW(Addr) profi_before_dlsym(void);
#define hear_dlsym profi_hear_dlsym

/* clang-format off */
#if defined(__x86_64__)
__asm__(PROFI_ASM_BEGIN("profi_hear_dlsym")
	"endbr64\n"
	"sub $24, %rsp\n"
	".cfi_adjust_cfa_offset 24\n"
	"mov %rdi, 0(%rsp)\n"
	"mov %rsi, 8(%rsp)\n"
	"call profi_before_dlsym\n"
	"mov 0(%rsp), %rdi\n"
	"mov 8(%rsp), %rsi\n"
	"add $24, %rsp\n"
	".cfi_adjust_cfa_offset -24\n"
	"jmp *%rax\n"
	PROFI_ASM_END("profi_hear_dlsym"));
#elif defined(__aarch64__)
__asm__(PROFI_ASM_BEGIN("profi_hear_dlsym")
	"hint #34\n" /* bti c */
	"stp x29, x30, [sp, #-32]!\n"
	".cfi_def_cfa_offset 32\n"
	".cfi_offset x29, -32\n"
	".cfi_offset x30, -24\n"
	"stp x0, x1, [sp, #16]\n"
	"bl profi_before_dlsym\n"
	"mov x16, x0\n"
	"ldp x0, x1, [sp, #16]\n"
	"ldp x29, x30, [sp], #32\n"
	".cfi_def_cfa_offset 0\n"
	".cfi_restore x29\n"
	".cfi_restore x30\n"
	"br x16\n"
	PROFI_ASM_END("profi_hear_dlsym"));
#else
/* No import is changed there. */
void profi_hear_dlsym(void)
{
}
#endif
/* clang-format on */

#define ROW(name) {#name, (void (*)(void))hear_##name},
static const struct {
	const char *name;
	void (*detour)(void);
} detours[] = {DETOURS(ROW)};

/* A slot that leads anywhere else is another tool's doing, or the object's wish. */
static void redirect(const struct dl_phdr_info *object, const char *name, ElfW(Addr) * slot,
		     void *unused)
{
	(void)unused;
	for (size_t i = 0; i < DETOUR_COUNT; i++)
		if (name[0] == detours[i].name[0] && strcmp(name, detours[i].name) == 0 &&
		    functions[i] && (*slot == functions[i] || profi_segment_at(object, *slot)))
			profi_import_set(object, slot, (ElfW(Addr))detours[i].detour);
}

/* Objects are added at the list's end, so while none is unloaded the first ones are done. */
static struct progress {
	uint64_t unloads;
	size_t done;
} progress;

static uint64_t changes_when_done;

struct walk {
	uint64_t changes;
	size_t position;
};

static int visit_object(struct dl_phdr_info *object, size_t size, void *arg)
{
	struct walk *walk = arg;

	(void)size;
	if (profi_changes_of(object) != walk->changes)
		return 1;
	if (progress.unloads != object->dlpi_subs)
		progress = (struct progress){object->dlpi_subs, 0};
	if (++walk->position > progress.done) {
		profi_imports_visit(object, redirect, NULL);
		progress.done++;
	}
	return 0;
}

/* All objects were whole after so many changes to their list. */
static void visit_objects(uint64_t changes)
{
	if (begin_walk() && dl_iterate_phdr(visit_object, &(struct walk){changes, 0}) == 0)
		PROF_IMPL_STORE(changes_when_done, changes);
	end_walk();
}

/* An object is listed before it is relocated. A lookup waits for any that is being loaded. */
__attribute__((used)) ElfW(Addr) profi_before_dlsym(void)
{
	PROFI_KEEP_ERRNO();
	uint64_t changes = count_changes();

	if (changes && changes != PROFI_LOAD(changes_when_done) &&
	    TRUE_CALL(dlsym, dlsym)(RTLD_DEFAULT, "exit")) {
		visit_objects(changes);
		PROFI_TELL(loaded, ());
	}
	return PROFI_LOAD(functions[TO_dlsym]);
}

bool profi_lay_detours(void)
{
	static bool has_looked;

	for (size_t i = 0; i < DETOUR_COUNT && !has_looked; i++)
		PROF_IMPL_STORE(functions[i], profi_first_function(detours[i].name));
	if (!has_looked && functions[TO_sigaction])
		profi_true_sigaction = TRUE_CALL(sigaction, sigaction);
	if (!has_looked)
		pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
	has_looked = true;
	profi_note_copy();
	visit_objects(profi_object_changes());
	return functions[TO_sigaction] != 0;
}
