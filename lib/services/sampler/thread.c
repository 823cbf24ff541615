/* SPDX-License-Identifier: MIT */
#include "services/sampler/thread.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/pages.h"
#include "base/process/resident.h"
#include "base/process/stack.h"
#include "base/system.h"
#include "core/process/threads.h"
#include "core/snapshot/read_log.h"
#include "core/state/observer.h"
#include "services/sampler/gauges.h"
#include "services/sampler/power.h"

enum {
	NS_PER_S = 1000000000,
	BEAT_NS = 250000000,
	LONGEST_START_NS = 100000000,
	KERNEL_INTERVAL_NS = 5000000, /* memory and power are read no more often than this */
	CLOSE_IN_OWN_TABLE = 2,       /* CLOSE_RANGE_UNSHARE, which older headers lack */
};

/* Mapped, so that a process without a sampler pays nothing, and unused tracks take no memory. */
struct sampler {
	uint64_t period_ns;
	bool beats;
	uint32_t wanted, unwanted;
	pthread_t thread;
	uint64_t started_ns;

	/* The thread's own. */
	struct profi_sample sample;
	struct profi_power power;
	uint64_t kernel_ns;
	long statm_fd; /* in a table of its own, which ends with it; or negative */

	/* Guards the rest. The thread lets go of it only to wait. */
	pthread_mutex_t mutex;
	pthread_cond_t wake;
	bool has_begun, must_stop;
	uint64_t origin_ns;  /* time 0 of the series, on CLOCK_MONOTONIC */
	uint64_t covered_ns; /* from where the next sample counts */
	struct profi_bins bins;
};

static struct sampler *sampler;

static void count_thread(const struct profi_log *log, void *sample)
{
	uint32_t marks = PROFI_LOAD(log->marks);
	const struct profi_name *event;

	if ((marks & sampler->wanted) != sampler->wanted || marks & sampler->unwanted)
		return;
	event = profi_top(log)->event;
	profi_sample_add_thread(sample, event ? event->text : NULL);
}

/* A file that stays open takes a tenth of the time, which is most of a sample's. */
static double resident_bytes(void)
{
	struct profi_memory memory;
	char text[128] = "";
	const char *pages;

	if (sampler->statm_fd >= 0)
		syscall(SYS_preadv, sampler->statm_fd, &(struct iovec){text, sizeof text - 1}, 1L,
			0L, 0L);
	pages = strchr(text, ' ');
	if (pages)
		return (double)strtoull(pages, NULL, 10) * (double)sysconf(_SC_PAGESIZE);
	return profi_memory_read_slowly(&memory) ? (double)memory.resident_bytes : (double)NAN;
}

static void ask_kernel(uint64_t now_ns)
{
	double *values = sampler->sample.values;

	values[PROFI_TRACK_MEMORY] = resident_bytes();
	values[PROFI_TRACK_POWER] = profi_power_watts(&sampler->power, now_ns);
	sampler->kernel_ns = now_ns;
}

/* A sample that comes late stands for all the time since the last, so no time goes uncounted. */
static void take_sample(uint64_t now_ns)
{
	struct profi_sample *sample = &sampler->sample;

	for (uint32_t kind = 0; kind <= PROFI_TRACK_EVENT; kind++)
		sample->values[kind] = 0;
	sample->event_count = 0;
	profi_threads_visit(count_thread, sample);
	profi_gauges_read(sample);
	if (now_ns - sampler->kernel_ns >= KERNEL_INTERVAL_NS)
		ask_kernel(now_ns);
	profi_bins_add(&sampler->bins, sample, sampler->covered_ns - sampler->origin_ns,
		       now_ns - sampler->origin_ns);
	sampler->covered_ns = now_ns;
}

static uint64_t tick_before(uint64_t ns)
{
	return ns - (ns - sampler->origin_ns) % sampler->period_ns;
}

static uint64_t tick_after(uint64_t ns)
{
	return sampler->period_ns ? tick_before(ns) + sampler->period_ns : UINT64_MAX;
}

/* False once the time has come. */
static bool wait_until(uint64_t ns)
{
	const struct timespec due = {(time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S)};

	return pthread_cond_timedwait(&sampler->wake, &sampler->mutex, &due) == 0;
}

/* It waits for a tick that is still to come, so others get the mutex even if it cannot keep up. */
static void sample_until_stopped(void)
{
	while (!sampler->must_stop) {
		uint64_t now_ns = profi_monotonic_ns();

		if (now_ns >= tick_after(sampler->covered_ns)) {
			take_sample(now_ns);
			now_ns = profi_monotonic_ns();
		}
		if (sampler->beats)
			PROFI_TELL(heartbeat, ());
		wait_until(profi_min(tick_after(now_ns),
				     sampler->beats ? now_ns + BEAT_NS : UINT64_MAX));
	}
}

/*
 * With a table of its own, the thread cannot take a number that the program expects from open, nor
 * close one that dup2 has just replaced. Linux has the call from 5.9 on.
 */
static bool leave_descriptors(void)
{
#ifdef SYS_close_range
	return syscall(SYS_close_range, 0U, ~0U, CLOSE_IN_OWN_TABLE) == 0;
#else
	return false;
#endif
}

static void *run(void *unused)
{
	PROFI_GUARDED();

	/* As it ends, the C library calls the program's free(), while the joiner has the lock. */
	profi_threads_exclude(profi_thread_id());
	prctl(PR_SET_NAME, "prof-sampler");
	sampler->statm_fd = -1;
	if (leave_descriptors() && sampler->period_ns)
		sampler->statm_fd = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/statm",
					    O_RDONLY | O_CLOEXEC);
	if (sampler->period_ns)
		ask_kernel(profi_monotonic_ns());
	pthread_mutex_lock(&sampler->mutex);
	sampler->has_begun = true;
	pthread_cond_signal(&sampler->wake);
	/* The ticks that passed while there was no thread had none to count. */
	if (sampler->started_ns >= tick_after(sampler->covered_ns))
		sampler->covered_ns = tick_before(sampler->started_ns);
	sample_until_stopped();
	pthread_mutex_unlock(&sampler->mutex);
	return unused;
}

static void create_thread(void *error)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	*(int *)error = pthread_create(&sampler->thread, NULL, run, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/*
 * A thread that is still starting may hold a sanitizer's locks, and the child of a fork would then
 * hang on them. So the program goes on only when the thread runs.
 */
int profi_sampler_start(void)
{
	PROFI_GUARDED();
	int error;

	sampler->has_begun = sampler->must_stop = false;
	sampler->started_ns = profi_monotonic_ns();
	profi_on_spare_stack(create_thread, &error);
	pthread_mutex_lock(&sampler->mutex);
	while (!error && !sampler->has_begun && wait_until(sampler->started_ns + LONGEST_START_NS))
		continue;
	pthread_mutex_unlock(&sampler->mutex);
	return -error;
}

void profi_sampler_stop(void)
{
	pthread_mutex_lock(&sampler->mutex);
	sampler->must_stop = true;
	pthread_cond_signal(&sampler->wake);
	pthread_mutex_unlock(&sampler->mutex);
	pthread_join(sampler->thread, NULL);
	profi_threads_exclude(0);
}

static void create_mutex(void)
{
	pthread_condattr_t attributes;

	pthread_mutex_init(&sampler->mutex, NULL);
	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(&sampler->wake, &attributes);
	pthread_condattr_destroy(&attributes);
}

void profi_sampler_abandon(void)
{
	profi_threads_exclude(0);
	create_mutex();
}

void profi_sampler_reset(void)
{
	struct profi_view view = profi_view_now();
	uint64_t now_ns = profi_monotonic_ns();
	uint64_t elapsed_ns =
		profi_view_ns(&view, profi_since(view.now_ticks, profi_registry.begin_ticks));

	pthread_mutex_lock(&sampler->mutex);
	sampler->origin_ns = profi_since(now_ns, elapsed_ns);
	sampler->covered_ns = now_ns;
	if (sampler->period_ns)
		profi_bins_clear(&sampler->bins, sampler->period_ns);
	pthread_mutex_unlock(&sampler->mutex);
}

int profi_sampler_prepare(const struct profi_sampling *sampling)
{
	sampler = profi_map(sizeof *sampler);
	if (!sampler)
		return -errno;
	sampler->period_ns = sampling->period_ns;
	sampler->beats = sampling->beats;
	sampler->wanted = sampling->wanted | PROFI_MARK_ALIVE;
	sampler->unwanted = sampling->unwanted;
	if (sampler->period_ns)
		profi_power_open(&sampler->power, PROFI_POWERCAP_FOLDER);
	create_mutex();
	profi_sampler_reset();
	return 0;
}

int profi_sampler_collect(struct profi_profile *profile)
{
	int error;

	if (!sampler->period_ns)
		return 0;
	pthread_mutex_lock(&sampler->mutex);
	error = profi_bins_collect(&sampler->bins, profi_registry.run_id, profile);
	pthread_mutex_unlock(&sampler->mutex);
	return error;
}
