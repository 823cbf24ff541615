/* SPDX-License-Identifier: MIT */
#include "services/sampler/gauges.h"

#include <math.h>
#include <sched.h>
#include <string.h>

#include "base/guard.h"
#include "core/process/life.h"
#include "core/state/lookup.h"
#include "core/state/problems.h"

/* So that no sum of values times nanoseconds overflows. */
#define LARGEST_VALUE 1e100

enum {
	MOST_CPUS = 16384,
};

/* Values are the bits of doubles. A gauge is whole before the count includes it. */
static struct {
	const char *name;
	uint64_t value;
} gauges[PROFI_MAX_GAUGES];
static uint32_t count;
static uint64_t thread_cap;
static bool is_on;

void profi_gauges_start(void)
{
	cpu_set_t cpus[MOST_CPUS / CPU_SETSIZE];
	bool is_known = sched_getaffinity(profi_registry.pid, sizeof cpus, cpus) == 0;

	thread_cap = prof_impl_bits(is_known ? CPU_COUNT_S(sizeof cpus, cpus) : (double)NAN);
	is_on = true;
}

void profi_gauges_read(struct profi_sample *sample)
{
	sample->values[PROFI_TRACK_THREAD_CAP] = prof_impl_real(PROFI_LOAD(thread_cap));
	sample->gauge_count = PROFI_LOAD(count);
	for (uint32_t i = 0; i < sample->gauge_count; i++)
		sample->gauges[i] = (struct profi_reading){
			gauges[i].name, prof_impl_real(PROFI_LOAD(gauges[i].value))};
}

static bool update(const char *name, uint64_t value)
{
	for (uint32_t i = PROFI_LOAD(count); i--;) {
		if (strcmp(gauges[i].name, name) == 0) {
			PROF_IMPL_STORE(gauges[i].value, value);
			return true;
		}
	}
	return false;
}

/* Needs the lock. */
static int add(const char *name, uint64_t value)
{
	const struct profi_name *copy;

	if (count == PROFI_MAX_GAUGES) {
		profi_problem(PROFI_UNSAMPLED, "gauges", NULL, 0,
			      "there are %d already; further ones are dropped", PROFI_MAX_GAUGES);
		return -ENOSPC;
	}
	copy = profi_register(&profi_registry.texts, name, NULL, 0);
	if (!copy)
		return strlen(name) > PROFI_MAX_NAME_LENGTH ? -EINVAL : -ENOMEM;
	gauges[count].name = copy->text;
	gauges[count].value = value;
	PROF_IMPL_STORE(count, count + 1);
	return 0;
}

/* By its bits, since comparing a NaN may trap. */
static bool is_in_range(uint64_t value)
{
	return value << 1 <= prof_impl_bits(LARGEST_VALUE) << 1;
}

static int set_slowly(const char *name, uint64_t value)
{
	PROFI_GUARDED();
	int error = 0;

	if (profi_ensure_started())
		return 0;
	if (!name) {
		profi_problem(PROFI_BAD_NAME, "", NULL, 0,
			      "a gauge's name is NULL; the call is ignored");
		return -EINVAL;
	}
	if (!is_in_range(value)) {
		profi_problem(PROFI_UNSAMPLED, name, NULL, 0,
			      "the gauge was set to %g, which is ignored; the limit is %g",
			      prof_impl_real(value), LARGEST_VALUE);
		return -EINVAL;
	}
	profi_lock();
	if (strcmp(name, "thread_cap") == 0)
		PROF_IMPL_STORE(thread_cap, value);
	else if (is_on && !update(name, value))
		error = add(name, value);
	profi_unlock();
	return error;
}

int profi_set_gauge(const char *name, double value)
{
	/* -0 equals 0, so which of the two a merge kept as the peak would depend on its order. */
	uint64_t bits = prof_impl_bits(value) << 1 ? prof_impl_bits(value) : 0;

	if (PROFI_LOAD(profi_registry.started) && name && is_in_range(bits) &&
	    (!is_on || update(name, bits)))
		return 0;
	return set_slowly(name, bits);
}
