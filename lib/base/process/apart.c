/* SPDX-License-Identifier: MIT */
#include "base/process/apart.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"

enum {
	MOST_IDLE_MS = 2000,
	NS_PER_MS = 1000000,
};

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

static long processor_ns_of(pid_t pid)
{
	struct timespec used = {0};
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) == 0)
		clock_gettime(clock, &used);
	return used.tv_nsec;
}

static bool has_ended(pid_t pid, int options)
{
	return syscall(SYS_wait4, pid, NULL, options | __WALL, NULL) != 0;
}

static void await(pid_t pid, long most_ms)
{
	uint64_t start_ns = profi_monotonic_ns();

	for (long idle_ms = 0, seen_ns = 0; !has_ended(pid, WNOHANG); profi_sleep_ms(1)) {
		long used_ns = processor_ns_of(pid);

		idle_ms = used_ns == seen_ns ? idle_ms + 1 : 0;
		seen_ns = used_ns;
		if (idle_ms > MOST_IDLE_MS ||
		    (long)((profi_monotonic_ns() - start_ns) / NS_PER_MS) >= most_ms) {
			syscall(SYS_kill, pid, SIGKILL);
			has_ended(pid, 0);
			return;
		}
	}
}

void profi_apart(void (*work)(void *arg), void *arg, long most_ms)
{
	pid_t pid = copy_process();

	if (pid > 0)
		await(pid, most_ms);
	if (pid != 0)
		return;
	/* If the heap is damaged, it leaves neither a core nor the C library's complaint. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	syscall(SYS_prlimit64, 0, RLIMIT_CORE, (uint64_t[]){0, 0}, NULL);
	syscall(SYS_rt_sigaction, SIGABRT, (uint64_t[4]){0}, NULL, sizeof(uint64_t));
	syscall(SYS_close, STDERR_FILENO);
	work(arg);
	syscall(SYS_exit_group, 0);
}
