/* SPDX-License-Identifier: MIT */
#include "base/process/apart.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/system.h"

enum {
	NAP_NS = 200000,
	MOST_NAPS_ASLEEP = 250,
	NS_PER_MS = 1000000,
};

static long status_figure(const char *label)
{
	char text[4096];
	const char *at = profi_read_kernel_file("/proc/self/status", text, sizeof text)
				 ? strstr(text, label)
				 : NULL;

	return at ? strtol(at + strlen(label), NULL, 10) : 0;
}

bool profi_is_traced(void)
{
	return status_figure("\nTracerPid:") != 0;
}

bool profi_has_system_call_filter(void)
{
	return status_figure("\nSeccomp:") != 0;
}

/* With no signal for its end, and past the C library, which would run the program's handlers. */
static pid_t copy_process(void)
{
	sigset_t all, before;
	pid_t pid;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	pid = (pid_t)syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
	if (pid != 0)
		pthread_sigmask(SIG_SETMASK, &before, NULL);
	return pid;
}

/* As on a lock. One that waits for a file is in another state. */
static bool is_asleep(pid_t pid)
{
	char path[32], text[128];
	const char *name_end;

	(void)snprintf(path, sizeof path, "/proc/%d/stat", (int)pid);
	profi_read_kernel_file(path, text, sizeof text);
	name_end = strrchr(text, ')');
	return name_end && strncmp(name_end, ") S", strlen(") S")) == 0;
}

static bool has_ended(pid_t pid, int options)
{
	return syscall(SYS_wait4, pid, NULL, options | __WALL, NULL) != 0;
}

static void await(pid_t pid, const bool *is_done, long most_ms)
{
	uint64_t start_ns = profi_monotonic_ns();

	for (int naps_asleep = 0;
	     !__atomic_load_n(is_done, __ATOMIC_ACQUIRE) && naps_asleep < MOST_NAPS_ASLEEP &&
	     (long)((profi_monotonic_ns() - start_ns) / NS_PER_MS) < most_ms;
	     naps_asleep = is_asleep(pid) ? naps_asleep + 1 : 0) {
		if (has_ended(pid, WNOHANG))
			return;
		nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
	}
	syscall(SYS_kill, pid, SIGKILL);
	has_ended(pid, 0);
}

/*
 * If the heap is damaged, it leaves neither a core nor the C library's complaint. It waits to be
 * killed, since at an exit valgrind would flush its copies of the program's streams.
 */
static _Noreturn void be_the_copy(void (*work)(void *arg), void *arg, bool *is_done)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	syscall(SYS_prlimit64, 0, RLIMIT_CORE, (uint64_t[]){0, 0}, NULL);
	syscall(SYS_rt_sigaction, SIGABRT, (uint64_t[4]){0}, NULL, sizeof(uint64_t));
	syscall(SYS_close, STDERR_FILENO);
	work(arg);
	PROF_IMPL_STORE(*is_done, true);
	profi_sleep_ms(60000);
	for (;;)
		syscall(SYS_exit_group, 0);
}

bool profi_apart(void (*work)(void *arg), void *arg, long most_ms)
{
	bool *is_done = mmap(NULL, sizeof *is_done, PROT_READ | PROT_WRITE,
			     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	bool was_done;
	pid_t pid;

	if (is_done == MAP_FAILED)
		return false;
	pid = copy_process();
	if (pid == 0)
		be_the_copy(work, arg, is_done);
	if (pid > 0)
		await(pid, is_done, most_ms);
	was_done = *is_done;
	munmap(is_done, sizeof *is_done);
	return was_done;
}
