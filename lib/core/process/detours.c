/* SPDX-License-Identifier: MIT */
/*
 * The loaded objects' imports of these names are led through prof. To define the names instead
 * would miss where prof is a plug-in, and displace a sanitizer's or another tool's definitions.
 */
#include "core/process/detours.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/elf/imports.h"
#include "base/elf/objects.h"
#include "base/streams.h"
#include "core/process/ending.h"
#include "core/process/signals.h"
#include "core/state/doom.h"
#include "core/state/lock.h"

/* signal is __sysv_signal under strict ISO C, and freopen is freopen64 with large files. */
#define DETOURS(X)       \
	X(sigaction)     \
	X(signal)        \
	X(__sysv_signal) \
	X(sysv_signal) X(bsd_signal) X(exit) X(dup2) X(dup3) X(freopen) X(freopen64)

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

static void hear_exit(int status)
{
	profi_exit_begins();
	TRUE_CALL(exit, exit)(status);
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
struct progress {
	uint64_t unloads;
	size_t done;
};

static int visit_object(struct dl_phdr_info *object, size_t size, void *position)
{
	static struct progress progress;

	(void)size;
	if (progress.unloads != object->dlpi_subs)
		progress = (struct progress){object->dlpi_subs, 0};
	if (++*(size_t *)position > progress.done) {
		profi_imports_visit(object, redirect, NULL);
		progress.done++;
	}
	return 0;
}

bool profi_lay_detours(void)
{
	static bool has_looked;
	size_t position = 0;

	for (size_t i = 0; i < DETOUR_COUNT && !has_looked; i++)
		PROF_IMPL_STORE(functions[i], profi_first_function(detours[i].name));
	if (!has_looked && functions[TO_sigaction])
		profi_true_sigaction = TRUE_CALL(sigaction, sigaction);
	has_looked = true;
	dl_iterate_phdr(visit_object, &position);
	return functions[TO_sigaction] != 0;
}
