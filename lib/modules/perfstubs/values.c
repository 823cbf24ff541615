/* SPDX-License-Identifier: MIT */
/* Counters, parameters and metadata. Each is metadata of the profile, and the first two gauges. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/guard.h"
#include "base/phrase.h"
#include "modules/labels.h"
#include "modules/own_work.h"
#include "modules/perfstubs/tool.h"

#define COUNTER_PREFIX "perfstubs.counter."

/* Each figure changes by one store and no lock, since a report may come from a signal handler. */
struct counter {
	struct profi_site site; /* its label is the key in the metadata */
	struct counter *older;
	uint64_t samples;
	double sum, least, most;
};

static struct profi_labels names = {.tool = "PerfStubs", .others = "(other counters)"};
static struct counter *newest;

static struct counter *newest_counter(void)
{
	return __atomic_load_n(&newest, __ATOMIC_ACQUIRE);
}

static double load(const double *figure)
{
	double value;

	__atomic_load(figure, &value, __ATOMIC_RELAXED);
	return value;
}

static bool replace(double *figure, double old, double new)
{
	return __atomic_compare_exchange(figure, &old, &new, true, __ATOMIC_RELAXED,
					 __ATOMIC_RELAXED);
}

static void clear(struct counter *counter)
{
	__atomic_store_n(&counter->samples, 0, __ATOMIC_RELAXED);
	__atomic_store(&counter->sum, &(double){0}, __ATOMIC_RELAXED);
	__atomic_store(&counter->least, &(double){__builtin_inf()}, __ATOMIC_RELAXED);
	__atomic_store(&counter->most, &(double){-__builtin_inf()}, __ATOMIC_RELAXED);
}

static void reset(void)
{
	for (struct counter *counter = newest_counter(); counter; counter = counter->older)
		clear(counter);
}

/* A merge keeps the lowest rank's metadata, so the text says whose it is. */
static int describe(struct profi_profile *profile, const struct counter *counter, uint32_t rank)
{
	uint64_t samples = __atomic_load_n(&counter->samples, __ATOMIC_ACQUIRE);
	const struct profi_phrase summary = profi_phrase_of(
		"samples %" PRIu64 ", sum %.15g, min %.15g, max %.15g on rank %" PRIu32, samples,
		load(&counter->sum), load(&counter->least), load(&counter->most), rank);

	return samples ? profi_profile_add_metadata(profile, counter->site.label, summary.text,
						    rank)
		       : 0;
}

static int collect(struct profi_profile *profile)
{
	uint32_t rank = 0;
	int error = 0;

	/* The core has added this process's own by now. */
	PROFI_EACH_ITEM (const struct profi_metadata, entry, profile->metadata)
		rank = entry->rank;
	for (struct counter *each = newest_counter(); each && !error; each = each->older)
		error = describe(profile, each, rank);
	return error;
}

void profi_perfstubs_observe(void)
{
	static const struct profi_observer observer = {.reset = reset, .collect = collect};
	static bool is_done;

	/* Each library that embeds the client initialises the tool. */
	if (!__atomic_exchange_n(&is_done, true, __ATOMIC_RELAXED))
		profi_core()->observe(&observer);
}

void *ps_tool_create_counter(const char *name)
{
	PROFI_KEEP_ERRNO();
	const struct profi_label *label = profi_label(&names, NULL, name);
	const struct profi_site_key key = {.kind = &newest, .where = (uintptr_t)label};
	struct counter *counter = label ? profi_site_find(key, NULL) : NULL, *winner;

	if (counter || !label)
		return counter;
	counter = profi_site_new(sizeof *counter, key,
				 PROFI_PARTS(COUNTER_PREFIX, label->site.label));
	if (!counter)
		return profi_labels_lack_memory(&names);
	clear(counter);
	winner = profi_site_add(&counter->site);
	while (winner == counter &&
	       !__atomic_compare_exchange_n(&newest, &counter->older, counter, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		;
	return winner;
}

static void add_sample(struct counter *counter, double value)
{
	double old;

	do
		old = load(&counter->sum);
	while (!replace(&counter->sum, old, old + value));
	do
		old = load(&counter->least);
	while (value < old && !replace(&counter->least, old, value));
	do
		old = load(&counter->most);
	while (value > old && !replace(&counter->most, old, value));
	__atomic_fetch_add(&counter->samples, 1, __ATOMIC_RELEASE);
}

void ps_tool_sample_counter(void *handle, double value)
{
	PROFI_GUARDED();
	struct prof_impl_log *log = profi_self();
	PROFI_OWN_WORK(log);
	struct counter *counter = handle;

	if (!log || !counter || __atomic_load_n(&profi_perfstubs_is_paused, __ATOMIC_RELAXED))
		return;
	/* That lists a value that is no number as a problem. */
	if (prof_set_gauge(counter->site.label + strlen(COUNTER_PREFIX), value) != -EINVAL)
		add_sample(counter, value);
}

void ps_tool_set_parameter(const char *name, int64_t value)
{
	PROFI_GUARDED();

	ps_tool_sample_counter(ps_tool_create_counter(name), (double)value);
}

void ps_tool_set_metadata(const char *key, const char *value)
{
	PROFI_KEEP_ERRNO();
	char *full_key;

	if (asprintf(&full_key, "perfstubs.%s", key ? key : "") < 0) {
		profi_labels_lack_memory(&names);
		return;
	}
	prof_set_metadata(full_key, value);
	free(full_key);
}
