/* SPDX-License-Identifier: MIT */
/*
 * When the sampler's thread runs. A process whose main thread calls pthread_exit ends with its last
 * thread, so the sampler runs only beside one that is sure to stop it: the thread that started
 * prof, or one that records. With a live file it runs even without a rate, as a sign of life.
 */
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/list.h"
#include "base/values.h"
#include "core/process/calls.h"
#include "core/process/life.h"
#include "core/record/sync.h"
#include "services/sampler/gauges.h"
#include "services/sampler/thread.h"

#define PUBLIC_MARKS (PROF_THREAD_WORKER | PROF_THREAD_THROTTLED)

static const char *check_rate(const char *value)
{
	double rate = profi_take_real(&value);

	if (rate < 0 || *value)
		return "is not a number";
	return rate == 0 || (rate >= 0.001 && rate <= 10000)
		       ? NULL
		       : "is not 0 or a rate from 0.001 to 10000";
}

static const char *check_thread_filter(const char *value)
{
	char item[PROFI_ITEM_SIZE];
	bool is_good = *value && profi_list_fits(value);

	if (strcmp(value, "all") == 0)
		return NULL;
	while (is_good && profi_list_next(&value, item))
		is_good = strcmp(item, "workers") == 0 || strcmp(item, "unthrottled") == 0;
	return is_good ? NULL : "is not all, or a list of workers and unthrottled";
}

static struct profi_setting rate_setting = PROFI_SETTING(
	"sample-hz", "PROF_SAMPLE_HZ", "0", check_rate,
	"samples a second of which threads are in which event", .is_fixed_at_start = true);

static struct profi_setting filter_setting = PROFI_SETTING(
	"sample-threads", "PROF_SAMPLE_THREADS", "all", check_thread_filter,
	"those to sample: all, or one or both of workers,unthrottled", .is_fixed_at_start = true);

/* Changed under the lock. */
static enum state {
	OFF,
	WAITING, /* for a thread that records */
	RUNNING,
	FINISHED,
} state;
static bool starter_is_alive;
static uint64_t logs_alive;

static void refuse(int error)
{
	profi_problem(PROFI_UNSAMPLED, "sampler", NULL, 0, "its thread cannot start: %s",
		      strerror(-error));
}

static void launch(void)
{
	int error;

	/* First, since the program's malloc may come back here. */
	PROF_IMPL_STORE(state, RUNNING);
	error = profi_sampler_start();
	if (error) {
		PROF_IMPL_STORE(state, FINISHED);
		refuse(error);
	}
}

static void halt(enum state next)
{
	/* Another pid is a child that missed the fork handlers, and has no such thread. */
	if (state == RUNNING && profi_registry.pid == getpid())
		profi_sampler_stop();
	PROF_IMPL_STORE(state, next);
}

static void halt_if_alone(void)
{
	if (state == RUNNING && !starter_is_alive && !logs_alive)
		halt(WAITING);
}

static bool is_alive(const struct profi_log *log)
{
	return log && log->marks & PROFI_MARK_ALIVE;
}

static void starter_ends(void *unused)
{
	PROFI_GUARDED();

	(void)unused;
	profi_lock();
	starter_is_alive = false;
	halt_if_alone();
	profi_unlock();
}

static void start(void)
{
	const char *filter = profi_setting_text(&filter_setting);
	double hz = profi_setting_real(&rate_setting);
	const struct profi_sampling sampling = {
		.period_ns = hz > 0 ? (uint64_t)(1e9 / hz) : 0,
		.beats = *profi_setting_text(profi_setting_find("live")) != '\0',
		.wanted = strstr(filter, "workers") ? PROF_THREAD_WORKER : 0,
		.unwanted = strstr(filter, "unthrottled") ? PROF_THREAD_THROTTLED : 0};
	pthread_key_t key;
	int error;

	if (!sampling.period_ns && !sampling.beats)
		return;
	error = profi_sampler_prepare(&sampling);
	if (error) {
		refuse(error);
		return;
	}
	if (sampling.period_ns)
		profi_gauges_start();
	PROF_IMPL_STORE(state, WAITING);
	starter_is_alive = pthread_key_create(&key, starter_ends) == 0 &&
			   pthread_setspecific(key, &state) == 0;
	if (starter_is_alive)
		launch();
}

static void catch_up(struct profi_log *log)
{
	PROFI_KEEP_ERRNO();
	enum state seen = PROFI_LOAD(state);

	if (seen == OFF || log->marks & PROFI_MARK_ENDED || (seen != WAITING && is_alive(log)))
		return;
	profi_lock();
	logs_alive += !is_alive(log);
	PROF_IMPL_STORE(log->marks, log->marks | PROFI_MARK_ALIVE);
	if (state == WAITING)
		launch();
	profi_unlock();
}

/* For good: if a later destructor records, nothing may come after it to stop the sampler. */
static void thread_ends(struct profi_log *log)
{
	if (PROFI_LOAD(state) == OFF)
		return;
	profi_lock();
	logs_alive -= is_alive(log);
	PROF_IMPL_STORE(log->marks, (log->marks & PUBLIC_MARKS) | PROFI_MARK_ENDED);
	halt_if_alone();
	profi_unlock();
}

/* A child that only goes on to exec gets no thread. */
static void after_fork(void)
{
	if (state == OFF)
		return;
	profi_sampler_abandon();
	starter_is_alive = false;
	logs_alive = is_alive(profi_own_log());
	/* The child of a fork during the start begins anew. */
	PROF_IMPL_STORE(state, profi_registry.started ? WAITING : OFF);
}

static void reset(void)
{
	if (state != OFF)
		profi_sampler_reset();
}

static int collect(struct profi_profile *profile)
{
	return state == OFF ? 0 : profi_sampler_collect(profile);
}

static void finish(void)
{
	profi_lock();
	if (state != OFF)
		halt(FINISHED);
	profi_unlock();
}

static const struct profi_observer observer = {
	.start = start,
	.after_fork = after_fork,
	.reset = reset,
	.collect = collect,
	.catch_up = catch_up,
	.thread_ends = thread_ends,
	.finish = finish,
};

static int mark_thread(unsigned marks)
{
	PROFI_KEEP_ERRNO();
	struct profi_log *log = profi_own_log();
	struct prof_impl_log *self;

	if (marks & ~PUBLIC_MARKS)
		return -EINVAL;
	if (!log) {
		int error = profi_attach(&self);

		if (error)
			return error == -ENOMEM ? error : 0;
		log = profi_log_of(self);
	}
	PROF_IMPL_STORE(log->marks, (log->marks & ~PUBLIC_MARKS) | marks);
	profi_log_sync(log);
	return 0;
}

static const struct calls {
	int (*mark_thread)(unsigned marks);
	int (*set_gauge)(const char *name, double value);
} calls = {mark_thread, profi_set_gauge};

const struct profi_feature profi_sampler_feature = {
	.settings = PROFI_SETTINGS(&rate_setting, &filter_setting),
	.observer = &observer,
	.calls = &calls,
};

static const struct calls *elected(void)
{
	return profi_feature_calls(&profi_sampler_feature);
}

int prof_mark_thread(unsigned marks)
{
	return elected()->mark_thread(marks);
}

int prof_set_gauge(const char *name, double value)
{
	return elected()->set_gauge(name, value);
}
