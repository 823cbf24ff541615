/* SPDX-License-Identifier: MIT */
/* Does the act that its first argument names. With PROF_DISABLE it is a plain program. */
#undef NDEBUG
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <prof.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

BURNER(alpha)
BURNER(beta)

static char **arguments;

static void work(void)
{
	alpha(strtod(arguments[0], NULL));
}

/* Some microseconds each. */
#define SHORT_WORK(name, steps)                            \
	__attribute__((noinline)) static void name(void)   \
	{                                                  \
		for (volatile int i = 0; i < (steps); i++) \
			continue;                          \
	}
SHORT_WORK(before, 2000)
SHORT_WORK(inside, 2001)
SHORT_WORK(between, 2002)

static void short_events(void)
{
	while (used_ms() < 400) {
		for (int i = 0; i < 100; i++) {
			PROF_START("outer");
			before();
			PROF_START("inner");
			inside();
			PROF_FLOPS(1);
			PROF_STOP("inner");
			PROF_STOP("outer");
			between();
		}
	}
}

static void idle(void)
{
	static char block[1 << 20];
	int zeros = open("/dev/zero", O_RDONLY);

	PROF_START("sleep");
	alpha(100);
	poll(NULL, 0, 300);
	PROF_STOP("sleep");
	PROF_START("kernel");
	for (double end = used_ms() + 200; used_ms() < end;)
		assert(read(zeros, block, sizeof block) > 0);
	PROF_STOP("kernel");
}

static void *beta_for_100_ms(void *unused)
{
	beta(100);
	return unused;
}

static void on_thread(void *(*body)(void *))
{
	pthread_t thread;

	assert(pthread_create(&thread, NULL, body, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

static void stages(void)
{
	beta(100);
	prof_reset();
	alpha(100);
	PROF_STAGE_PUSH("solve");
	on_thread(beta_for_100_ms);
	PROF_STAGE_POP();
	prof_pause();
	beta(100);
	prof_resume();
}

static void team(void)
{
	PROF_START("region");
#pragma omp parallel num_threads(2)
	alpha(150);
	PROF_STOP("region");
}

static void span(void)
{
	prof_span_t span;

	prof_span_begin("span", &span);
	alpha(100);
	prof_span_end(&span);
}

static void *beta_briefly(void *unused)
{
	beta(1);
	return unused;
}

static void many_threads(void)
{
	for (int i = 0; i < 600; i++)
		on_thread(i % 200 == 3 ? beta_for_100_ms : beta_briefly);
}

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
	(void)number;
	signals++;
}

static void sleeps(void)
{
	for (int i = 0; i < 1000; i++) {
		alpha(0.2);
		assert(nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL) == 0);
		assert(ppoll(NULL, 0, &(struct timespec){.tv_nsec = 10000}, NULL) == 0);
	}
}

static void own_timer(void)
{
	const struct itimerval every_10_ms = {{0, 10000}, {0, 10000}};
	struct sigaction old;

	assert(sigaction(SIGURG, NULL, &old) == 0 && old.sa_handler == SIG_DFL);
	assert(signal(SIGURG, SIG_DFL) == SIG_DFL && signal(SIGPROF, count_signal) == SIG_DFL);
	assert(setitimer(ITIMER_PROF, &every_10_ms, NULL) == 0);
	alpha(300);
	assert(signals >= 15 && signals <= 45);
	assert(open("/dev/null", O_RDONLY) == STDERR_FILENO + 1);
}

static void own_signal(void)
{
	assert(signal(SIGURG, count_signal) == SIG_DFL);
	alpha(400);
	assert(signals == 0);
}

static void blocked(void)
{
	syscall(SYS_rt_sigprocmask, SIG_BLOCK, &(uint64_t){UINT64_MAX}, NULL, sizeof(uint64_t));
	work();
}

static void masks(void)
{
	const struct timespec no_time = {0};
	sigset_t all, old, urgent;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	alpha(100);
	assert(sigtimedwait(&all, NULL, &no_time) < 0 && errno == EAGAIN);
	alpha(100);
	assert(ppoll(NULL, 0, &(struct timespec){.tv_nsec = 1000}, &old) == 0);
	sigemptyset(&urgent);
	sigaddset(&urgent, SIGURG);
	sigprocmask(SIG_SETMASK, &urgent, NULL);
	beta(50);
	assert(sigtimedwait(&urgent, NULL, &no_time) < 0 && raise(SIGURG) == 0);
	assert(sigtimedwait(&urgent, NULL, &no_time) == SIGURG);
}

static void *look_up(void *unused)
{
	while (dlsym(RTLD_DEFAULT, "exit"))
		continue;
	return unused;
}

static void await(pid_t child)
{
	int status;

	assert(waitpid(child, &status, 0) == child && status == 0);
}

static void forks(void)
{
	pid_t child;

	for (int i = 0; i < 3; i++) {
		PROF_START("parent");
		alpha(50);
		PROF_STOP("parent");
	}
	PROF_START("parent");
	child = (pid_t)syscall(SYS_clone, SIGCHLD, 0L, 0L, 0L, 0L);
	PROF_STOP("parent");
	if (!child)
		syscall(SYS_exit_group, 0);
	await(child);
	child = fork();
	if (!child) {
		beta(200);
		_exit(0);
	}
	await(child);
}

/* Each argument is a library to run, one to run and unload after a "-", or a command after a "!".
 */
static void libraries(void)
{
	for (char **each = arguments; *each; each++) {
		void *library = **each == '!' ? NULL : dlopen(*each + (**each == '-'), RTLD_NOW);
		void (*run)(double);

		/* NOLINTNEXTLINE(cert-env33-c): the test's own */
		assert(library || system(*each + 1) == 0);
		if (!library)
			continue;
		*(void **)&run = dlsym(library, dlsym(library, "use_pool") ? "use_pool" : "work");
		run(150);
		assert(**each != '-' || dlclose(library) == 0);
	}
}

static void fork_beside_lookups(void)
{
	pthread_t thread;

	assert(pthread_create(&thread, NULL, look_up, NULL) == 0);
	for (int i = 0; i < 200; i++) {
		pid_t child = fork();

		if (!child) {
			alarm(10);
			_exit(!dlsym(RTLD_DEFAULT, "exit"));
		}
		await(child);
	}
	alpha(50);
}

static void prints(void)
{
	printf("once");
	alpha(200);
}

static void interrupted(void)
{
	alpha(150);
	(void)raise(SIGINT);
}

static void unflushed(void)
{
	alpha(150);
	printf("lost");
	_exit(0);
}

static void close_stderr(void)
{
	close(STDERR_FILENO);
}

static void closes(void)
{
	assert(atexit(close_stderr) == 0);
	alpha(150);
	if (*arguments)
		exit(fclose(stderr));
}

static void settings(void)
{
	alpha(100);
	assert(prof_set("clock", "monotonic") == 0 && prof_set("hotspots", "500") == 0);
	PROF_START("late");
	beta(100);
	PROF_STOP("late");
}

static void main_leaves(void)
{
	pthread_t thread;

	alpha(100);
	assert(pthread_create(&thread, NULL, beta_for_100_ms, NULL) == 0);
	pthread_exit(NULL);
}

int main(int argc, char **argv)
{
	/* clang-format off */
#define ACT(name) {#name, name}
	static const struct {
		const char *name;
		void (*act)(void);
	} acts[] = {
		ACT(work), ACT(short_events), ACT(idle), ACT(stages), ACT(team), ACT(span), ACT(many_threads),
		ACT(sleeps), ACT(own_timer), ACT(own_signal), ACT(blocked), ACT(masks),
		ACT(fork_beside_lookups), ACT(prints), ACT(forks), ACT(libraries),
		ACT(interrupted), ACT(unflushed), ACT(closes), ACT(settings), ACT(main_leaves),
	};
	/* clang-format on */

	arguments = argv + 2;
	for (size_t i = 0; argc > 1 && i < sizeof acts / sizeof *acts; i++) {
		if (strcmp(argv[1], acts[i].name) == 0) {
			acts[i].act();
			return 0;
		}
	}
	return 2;
}
